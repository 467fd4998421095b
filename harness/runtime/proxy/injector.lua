-- Lets the user's script drop, delay, rewrite or cut what passes through the proxy.
local declaration = require("harness.runtime.declaration")
local json = require("native.json")
local locate = require("harness.runtime.locate")
local tasks = require("harness.runtime.tasks")

---@alias InjectScript fun(message: Message, hop: Hop)

---What the script may do with one message.
---@class Hop
---@field tape Tape
---@field message Message
---@field sever fun(how: "cut"|"reset") ends the exchange, or on stdio the connection
---@field replacement? string|false false if it is dropped
local Hop = {}
Hop.__index = Hop

---@param action string
---@param bytes? string
function Hop:record(action, bytes)
  local message = self.message
  local event =
    { event = "inject", action = action, channel = message.channel.id, from = message.from, of = message.seq }
  self.tape:record(event, bytes)
end

function Hop:drop()
  self:record("drop")
  self.replacement = false
end

---Holds back this message, and those behind it.
---@param ms number
function Hop:delay(ms)
  self:record("delay")
  tasks.pause(ms)
end

---@param replacement table|string a message, or any text
function Hop:rewrite(replacement)
  local text = type(replacement) == "string" and replacement or json.encode(replacement)
  self:record("rewrite", text)
  self.replacement = text
end

function Hop:cut()
  self:record("cut")
  self.sever("cut")
end

function Hop:reset()
  self:record("reset")
  self.sever("reset")
end

---Runs `action` later, while the traffic goes on.
---@param ms number
---@param action fun()
function Hop:after(ms, action)
  tasks.spawn(function()
    tasks.pause(ms)
    action()
  end)
end

---@class Injector
---@field script InjectScript
---@field tape Tape
local Injector = {}
Injector.__index = Injector

---@param path? string
---@return InjectScript? script
---@return string? mistake
function Injector.load(path)
  if not path then
    return
  end
  local ok, script = locate.try(declaration.run_file, path, false, {})
  if not ok then
    return nil, script.message
  elseif type(script) ~= "function" then
    return nil, path .. ": the file does not end with return function(message, hop) ... end"
  end
  return script
end

---@param script InjectScript
---@param tape Tape
---@return Injector
function Injector.new(script, tape)
  return setmetatable({ script = script, tape = tape }, Injector)
end

---Shows the script a message. This waits while the script does.
---@param message? Message nil for bytes that hold none, which pass as they are
---@param sever fun(how: "cut"|"reset")
---@return string|false|nil replacement false to drop it, nil to leave it
function Injector:pass(message, sever)
  if not message then
    return nil
  end
  local hop = setmetatable({ tape = self.tape, message = message, sever = sever }, Hop)
  self.script(message, hop)
  return hop.replacement
end

return Injector
