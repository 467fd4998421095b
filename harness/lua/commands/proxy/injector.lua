-- Lets the user's script drop, delay, rewrite or cut what passes through the proxy.
local coroutines = require("harness.lua.core.coroutines")
local declaration = require("harness.lua.rules.declaration")
local errors = require("harness.lua.core.errors")
local json = require("native.json")
local replies = require("peers.replies")

---@alias InjectScript fun(message: Message, hop: Hop)

---What the script may do with one message.
---@class Hop
---@field recorder Recorder
---@field message Message
---@field disconnect fun(how: "cut"|"reset") ends the exchange, or on stdio the connection
---@field replacement? string|false false if it is dropped
local Hop = {}
Hop.__index = Hop

---@param action string
---@param bytes? string
function Hop:record(action, bytes)
  local message = self.message
  local event =
    { event = "inject", action = action, channel = message.channel.id, from = message.from, of = message.seq }
  self.recorder:record(event, bytes)
end

function Hop:drop()
  self:record("drop")
  self.replacement = false
end

---Holds back this message, and those behind it.
---@param ms number
function Hop:delay(ms)
  self:record("delay")
  coroutines.pause(ms)
end

---@param replacement table|string a message, or any text
function Hop:rewrite(replacement)
  local text = type(replacement) == "string" and replacement or json.encode(replacement)
  self:record("rewrite", text)
  self.replacement = text
end

function Hop:cut()
  self:record("cut")
  self.disconnect("cut")
end

function Hop:reset()
  self:record("reset")
  self.disconnect("reset")
end

---Runs `action` later, while the traffic goes on.
---@param ms number
---@param action fun()
function Hop:after(ms, action)
  coroutines.spawn(function()
    coroutines.pause(ms)
    action()
  end)
end

---@class Injector
---@field script InjectScript
---@field recorder Recorder
local Injector = {}
Injector.__index = Injector

---@param path? string
---@return InjectScript? script
---@return string? mistake
function Injector.load(path)
  if not path then
    return
  end
  local ok, script = errors.try(declaration.run_file, path, false, replies)
  if not ok then
    return nil, script.message
  elseif type(script) ~= "function" then
    return nil, path .. ": the file does not end with return function(message, hop) ... end"
  end
  return script
end

---@param script InjectScript
---@param recorder Recorder
---@return Injector
function Injector.new(script, recorder)
  return setmetatable({ script = script, recorder = recorder }, Injector)
end

---Shows the script a message. This waits while the script does.
---@param message? Message nil for bytes that hold none, which pass as they are
---@param disconnect fun(how: "cut"|"reset")
---@return string|false|nil replacement false to drop it, nil to leave it
function Injector:pass(message, disconnect)
  if not message then
    return nil
  end
  local hop = setmetatable({ recorder = self.recorder, message = message, disconnect = disconnect }, Hop)
  self.script(message, hop)
  return hop.replacement
end

return Injector
