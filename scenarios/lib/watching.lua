-- For scenarios in which a host keeps its lists of tools and prompts fresh.
local automated = require("scenarios.lib.automated")
local builders = require("peers.server.builders")
local calls = require("scenarios.lib.calls")
local event_loop = require("native.io")
local replies = require("peers.replies")
local values = require("harness.lua.core.values")

local watching = {}

local LISTEN = "subscriptions/listen"

local LISTS = { "tools", "prompts" }
-- In place of a round trip, for a host that cannot be told to make one.
local SETTLING_MS = 100

---The ways in which a subscription can end, as cases.
watching.ENDINGS = {
  graceful = { ending = replies.rpc.result({}) },
  lost = { ending = replies.http.close(), transport = "http" },
  ["server-exits"] = { ending = replies.stdio.exit(1), transport = "stdio" },
}

---@param t Context
---@return integer ms that a host has to listen again
function watching.within_ms(t)
  return t:scaled(t:setting("recovery_within_ms"))
end

---@param t Context
---@return integer ms for which a host that should do nothing is watched
function watching.quiet_ms(t)
  return t:scaled(t:setting("recovery_quiet_ms"))
end

---@class Watched
---@field t Context
---@field server Server
---@field connection Command
---@field changes integer
local Watched = {}
Watched.__index = Watched

---@param t Context
---@param server Server
---@return Watched
function watching.connect(t, server)
  local connection = t.subject:connect(server, { watch = true })
  automated(t, "time the host")
  return setmetatable({ t = t, server = server, connection = connection, changes = 0 }, Watched)
end

---Returns when the host has read what was sent to it before.
---@param method string one that is about neither list
---@param settling_ms number
function Watched:round_trip(method, settling_ms)
  local outcome = self.connection:try(method)
  if outcome.is_unreported or values.get(outcome.report, "message", "unsupported") then
    self.t:pause(settling_ms)
  end
end

---Connects a host, and waits until it listens.
---@param t Context
---@return Watched
function watching.begin(t)
  local self = watching.connect(t, t:server())
  t:control(self.connection)
  t:arrived(self.server:await(function(call)
    return call.honoured
  end))
  self:round_trip("resources/list", t:scaled(SETTLING_MS))
  if not self:lists()[1] then
    t:skip("needs a program that listens for changes to the tools or the prompts, and lists those")
  end
  return self
end

---A driver reports each list that it watches. On the wire, that is one which is both listened for and fetched.
---@return string[] lists
function Watched:lists()
  return values.filter(LISTS, function(list)
    local is_listened_for = values.filter(self:listens(), function(listen)
      return values.get(listen.params.notifications, list .. "ListChanged")
    end)[1]
    if self.t.served then
      return is_listened_for and self.server:received(list .. "/list")[1]
    end
    return is_listened_for or self:has_learned(list)
  end)
end

---@param list string
---@param name? string
---@return any whether the application has got that list, and with that name in it
function Watched:has_learned(list, name)
  if self.t.served then
    return self.server:received(function(call)
      local entries = call.method == list .. "/list" and values.get(call.message, "response", "result", list)
      return calls.find(values.array(entries), name)
    end)[1]
  end
  return values.filter(self.connection.events, function(event)
    local said = event.message
    return said.event == "catalogue" and said.list == list and (not name or values.has(said.names, name))
  end)[1]
end

---@return ServerCall[]
function Watched:listens()
  return self.server:received(LISTEN)
end

---@return ServerCall[]
function Watched:open_listens()
  return values.filter(self:listens(), function(listen)
    return listen:is_open()
  end)
end

---@return ServerCall
function Watched:latest()
  local listens = self:listens()
  return listens[#listens]
end

---Ends the scenario if a program that exits by itself has done so, since its silence then shows nothing.
---@param check? Check whose passes so far are then taken back
function Watched:demand_running(check)
  local run = self.t.served and (self.connection --[[@as HostConnection]]).run
  if run and run.conduct.status and run.process.exit then
    if check then
      check.is_void = true
    end
    self.t:skip("needs a program that listens for changes, and keeps running")
  end
end

---Ends the subscriptions that are open.
---@param ending Reply
function Watched:drop(ending)
  for _, listen in ipairs(self:open_listens()) do
    ending(listen)
  end
end

---Ends the subscriptions, and waits for the host to listen again.
---@param ending Reply
---@param within_ms? number
---@return ServerCall? listen
---@return number waited_ms
function Watched:outage(ending, within_ms)
  local before = #self:listens()
  self:drop(ending)
  local began = event_loop.now()
  local listen = self.t:wait(function()
    return self:listens()[before + 1]
  end, within_ms or watching.within_ms(self.t))
  if not listen then
    self:demand_running()
  end
  return listen, event_loop.now() - began
end

---Learns from one outage how long the host waits, so that a slow one is watched for long enough.
---@param ending Reply
---@return number quiet_ms after which it has nothing more to come
function Watched:rehearse(ending)
  local listen, waited_ms = self:outage(ending)
  if not listen then
    self.t:skip("needs a host that listens again when its subscription has ended")
  end
  return watching.quiet_ms(self.t) + 3 * waited_ms
end

---Lets the host settle, ends its subscription, and returns while it waits to listen again.
---@param ending Reply
function Watched:interrupt(ending)
  self:round_trip("resources/list", self.t:scaled(SETTLING_MS))
  self:drop(ending)
  -- On stdio this fails if the process has gone. Either way, the host has noticed by then.
  self:round_trip("resources/templates/list", SETTLING_MS / 5)
end

---Adds a tool and a prompt, and tells nobody. Their names differ, since a host may keep both in one list.
---@return table<string, string> names by list
function Watched:change()
  self.changes = self.changes + 1
  local tool, prompt = "added_tool_" .. self.changes, "added_prompt_" .. self.changes
  self.server.tools[tool] = builders.tool(builders.always(builders.tool_result(tool)))
  self.server.prompts[prompt] = { serve = builders.always(builders.prompt_result(prompt)) }
  return { tools = tool, prompts = prompt }
end

---Checks that the application comes to have the new name in each list that it watches.
---@param check Check
---@param names table<string, string>
---@return Check
function Watched:learns(check, names)
  for _, list in ipairs(self:lists()) do
    local name = names[list]
    local told = not check.broken
      and self.t:wait(function()
        return self:has_learned(list, name)
      end)
    if not told and not check.broken then
      self:demand_running(check)
    end
    check:that(told, ("the application's %s come to include %s"):format(list, name), "they do not")
  end
  return check
end

---@return Command
function Watched:reconnect()
  return self.connection:follow({ command = "reconnect" }):wait()
end

return watching
