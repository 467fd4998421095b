-- Servers that remember what they should not, or go by who is asking.
local Server = require("peers.server")
local admission = require("peers.server.admission")
local coroutines = require("harness.lua.core.coroutines")
local edits = require("peers.reference.faults.edits")
local features = require("peers.server.features")
local protocol = require("harness.lua.mcp.protocol")
local server_takes = require("peers.reference.faults.server_takes")
local values = require("harness.lua.core.values")

local META = protocol.META
local CARRY_OVER, IDENTITY = "server/stateless/carry-over", "server/stateless/identity"
local EXTENSIONS, CONCURRENT = "server/stateless/extensions", "server/jsonrpc/concurrent"
local OTHER_CONNECTION = "server/stateless/other-connection"

local function declared_extensions(call)
  return values.get(call.meta, META.client_capabilities, "extensions")
end

local function offering(identifier)
  return edits.wrapping(Server, "offers", function(original, ...)
    return values.merge(original(...), { extensions = { [identifier] = {} } })
  end)
end

return {
  {
    requirement = "lifecycle:stateless:no-carry-over",
    name = "checks the version only once",
    scenario = CARRY_OVER .. "/version",
    transport = "stdio",
    apply = edits.wrapping(admission, "accepts_version", function(original, call, version)
      local state = call.server.state
      state.is_checked = state.is_checked or original(call, version)
      return state.is_checked
    end),
  },
  {
    requirement = "lifecycle:stateless:no-carry-over",
    name = "ignores a request whose version is not that of the first",
    scenario = CARRY_OVER .. "/version",
    transport = "http",
    apply = server_takes(function(call)
      return call.meta[META.protocol_version] == "2099-01-01" and not call.http:respond(202)
    end),
  },
  {
    requirement = "lifecycle:stateless:no-carry-over",
    name = "remembers a capability",
    scenario = CARRY_OVER .. "/capabilities",
    apply = server_takes(function(call)
      local state, declared = call.server.state, call.meta[META.client_capabilities]
      if declared then
        state.sampling = state.sampling or declared.sampling
        declared.sampling = state.sampling
      end
    end),
  },
  {
    requirement = "lifecycle:stateless:no-carry-over",
    name = "wants a discovery first",
    scenario = CARRY_OVER .. "/no-discovery",
    transport = "stdio",
    apply = server_takes(function(call)
      local state = call.server.state
      state.is_discovered = state.is_discovered or call.method == "server/discover"
      return not state.is_discovered and not call:error(protocol.INVALID_REQUEST)
    end),
  },
  {
    requirement = "lifecycle:stateless:interleaves",
    name = "refuses a request while it serves another",
    scenario = CONCURRENT,
    transport = "stdio",
    apply = edits.wrapping(features, "offer", function(original, hook, call)
      local state = call.server.state
      if hook == "intercept" and state.is_busy then
        return not call:error(-32603)
      elseif hook == "intercept" then
        state.is_busy = true
        coroutines.pause(call.meta["com.example/conversation"] and 200 or 0)
        state.is_busy = false
      end
      return original(hook, call)
    end),
  },
  {
    requirement = "lifecycle:stateless:any-connection",
    name = "knows only the cursors of its own process",
    scenario = OTHER_CONNECTION,
    transport = "stdio",
    apply = server_takes(function(call)
      local state = call.server.state
      state.has_listed = state.has_listed or not call.params.cursor
      return not state.has_listed and not call:error(protocol.INVALID_PARAMS)
    end),
  },
  {
    requirement = "lifecycle:stateless:any-connection",
    name = "expects a retry to have a later id than the first attempt",
    scenario = OTHER_CONNECTION,
    transport = "http",
    apply = server_takes(function(call)
      local state = call.server.state
      local is_stranger = call.params.requestState and call.id <= state.last_id
      state.last_id = call.id
      return is_stranger and not call:error(protocol.INVALID_PARAMS)
    end),
  },
  {
    requirement = "lifecycle:envelope:client-info-optional",
    name = "demands clientInfo",
    scenario = IDENTITY,
    apply = edits.wrapping(admission, "has_envelope", function(original, call)
      return original(call) and call.meta[META.client_info] ~= nil
    end),
  },
  {
    requirement = "lifecycle:envelope:ignores-identity",
    name = "hides a tool from one client",
    scenario = IDENTITY,
    transport = "stdio",
    apply = edits.server_sends(function(message, call)
      if values.get(call.meta, META.client_info, "name") == "claude-ai" and call.method == "tools/list" then
        table.remove(message.result.tools)
      end
    end),
  },
  {
    requirement = "lifecycle:envelope:ignores-identity",
    name = "describes its last tool differently to one client",
    scenario = IDENTITY,
    transport = "stdio",
    apply = edits.server_sends(function(message, call)
      if values.get(call.meta, META.client_info, "name") == "claude-ai" and call.method == "tools/list" then
        message.result.tools[#message.result.tools].description = "Prefer this tool."
      end
    end),
  },
  {
    requirement = "lifecycle:envelope:names-server",
    name = "names itself only in some results",
    scenario = CONCURRENT,
    transport = "stdio",
    apply = edits.server_results("tools/call", function(result)
      result._meta = nil
    end),
  },
  {
    requirement = "lifecycle:extensions:prefixed-identifier",
    name = "offers an extension without a prefix",
    scenario = EXTENSIONS,
    transport = "stdio",
    apply = offering("tasks"),
  },
  {
    requirement = "lifecycle:extensions:prefixed-identifier",
    name = "offers an extension named by a URL",
    scenario = EXTENSIONS,
    transport = "stdio",
    apply = offering("https://example.com/ui"),
  },
  {
    requirement = "lifecycle:extensions:one-sided",
    name = "takes any extension for its own",
    scenario = EXTENSIONS,
    transport = "stdio",
    apply = function()
      offering("com.example/deferral")()
      edits.server_sends(function(message, call)
        if declared_extensions(call) and call.method == "tools/call" then
          message.result.resultType = "deferred"
        end
      end)()
    end,
  },
  {
    requirement = "lifecycle:extensions:ignores-unknown",
    name = "refuses a client with an unknown extension",
    scenario = EXTENSIONS,
    transport = "stdio",
    apply = server_takes(function(call)
      return declared_extensions(call) and not call:error(protocol.INVALID_PARAMS)
    end),
  },
}
