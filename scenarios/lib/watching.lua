-- For scenarios in which a host keeps its lists of tools and prompts fresh.
local builders = require("peers.server.builders")
local driven = require("scenarios.lib.driven")
local event_loop = require("native.io")
local replies = require("peers.replies")
local values = require("harness.lua.core.values")

local watching = {}

local LISTEN = "subscriptions/listen"

watching.LISTS = { "tools", "prompts" }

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
  driven(t, "time the host and to say what its lists hold")
  return setmetatable({ t = t, server = server, connection = connection, changes = 0 }, Watched)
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
  -- A round trip shows that the host has had the acknowledgment.
  t:control(self.connection:request("resources/list"))
  return self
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
  self.connection:request("resources/list")
  self:drop(ending)
  -- On stdio this fails if the process has gone. Either way, the host has noticed by then.
  self.connection:request("resources/templates/list")
end

---Adds a tool and a prompt, and tells nobody.
---@return string name
function Watched:change()
  self.changes = self.changes + 1
  local name = "added_" .. self.changes
  self.server.tools[name] = builders.tool(builders.always(builders.tool_result(name)))
  self.server.prompts[name] = { serve = builders.always(builders.prompt_result(name)) }
  return name
end

---Checks that the application comes to have that name in both lists.
---@param check Check
---@param name string
---@return Check
function Watched:learns(check, name)
  for _, list in ipairs(watching.LISTS) do
    local told = not check.broken
      and self.t:wait(function()
        return values.filter(self.connection.events, function(event)
          local said = event.message
          return said.event == "catalogue" and said.list == list and values.has(said.names, name)
        end)[1]
      end)
    check:that(told, ("the application's %s come to include %s"):format(list, name), "they do not")
  end
  return check
end

---@return Command
function Watched:reconnect()
  return self.connection:follow({ command = "reconnect" }):wait()
end

return watching
