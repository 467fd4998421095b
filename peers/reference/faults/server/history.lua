-- Faults that depend on what came before, for the generated conversations to find.
local Server = require("peers.server")
local Store = require("peers.tasks.store")
local coroutines = require("harness.lua.core.coroutines")
local edits = require("peers.reference.faults.edits")
local fault = require("peers.reference.faults.fault")
local protocol = require("harness.lua.mcp.protocol")
local server_takes = require("peers.reference.faults.server_takes")
local serving = require("peers.reference.faults.serving")
local values = require("harness.lua.core.values")

local MIX = "server/explore/mix"
local MODERN = { revision = protocol.MODERN }
local OWN, AGAIN = "jsonrpc:response:answers-own-request", "jsonrpc:request:served-again"

---@param call ServerCall
---@return table memory of its session, or else of the process
local function memory_of(call)
  local owner = call:session() or call.server.state
  owner.memory = owner.memory or {}
  return owner.memory
end

---@param call ServerCall
---@return ServerCall[]
local function open_listens(call)
  return values.filter(call.server.subscriptions, call.is_open)
end

---Keeps the params where the next request can overwrite them, while it waits for something.
---@param usual Reply
---@param call ServerCall
local function sharing_params(usual, call)
  local memory = memory_of(call)
  memory[call.params.name or ""] = call.params
  coroutines.pause(5)
  call.params = memory[call.params.name or ""]
  usual(call)
end

return {
  fault(
    OWN,
    "keeps the arguments of a prompt in a global",
    MIX,
    serving.method("prompts/get", sharing_params)
  ),
  fault(
    OWN,
    "caches what a template gives, whatever its variables, once it has had an error",
    MIX,
    edits.server_sends(function(message, call)
      local memory = memory_of(call)
      memory.has_failed = memory.has_failed or message.error and call.method == "prompts/get"
      if memory.has_failed and message.result and tostring(call.params.uri):find("^test://template/") then
        memory.contents = memory.contents or message.result.contents
        message.result.contents = memory.contents
      end
    end)
  ),
  fault(
    AGAIN,
    "cannot read a resource while a subscription is open",
    MIX,
    serving.method("resources/read", function(usual, call)
      if open_listens(call)[1] then
        return call:error(protocol.INTERNAL_ERROR)
      end
      usual(call)
    end),
    MODERN
  ),
  fault(
    AGAIN,
    "loses its prompts when a task is cancelled",
    MIX,
    server_takes(function(call)
      local memory = memory_of(call)
      memory.is_spoiled = memory.is_spoiled or call.method == "tasks/cancel"
      return memory.is_spoiled and call.method == "prompts/get" and not call:error(protocol.METHOD_NOT_FOUND)
    end)
  ),
  fault(
    AGAIN,
    "adds to a tool's content while a slow call runs",
    MIX,
    edits.server_sends(function(message, call)
      local is_running = values.filter(values.keys(call.server.state.slow_runs or {}), function(key)
        return call.server.state.slow_runs[key] == "running"
      end)[1]
      if is_running and values.get(message.result, "content") and not call.params.name:find("slow") then
        table.insert(message.result.content, { type = "text", text = "still working" })
      end
    end)
  ),
  fault(
    "jsonrpc:request:answered",
    "drops a completion that comes after a cancellation and an unknown method",
    MIX,
    server_takes(function(call)
      local memory = memory_of(call)
      memory[call.method or ""] = true
      return memory["notifications/cancelled"]
        and memory["mcpspar/unknown"]
        and call.method == "completion/complete"
    end),
    { stalls = true }
  ),
  fault(
    "jsonrpc:request:answered",
    "exits when an argument has a character beyond the first plane",
    MIX,
    server_takes(function(call)
      if call.method == "prompts/get" and call.message.raw:find("\xF0") then
        os.exit(1)
      end
    end)
  ),
  fault(
    "jsonrpc:result:states-type",
    "leaves resultType out of the 40th tool call in a process",
    MIX,
    edits.server_sends(function(message, call)
      local memory = memory_of(call)
      if call.method == "tools/call" and values.get(message.result, "resultType") == "complete" then
        memory.calls = (memory.calls or 0) + 1
        message.result.resultType = memory.calls ~= 40 and message.result.resultType or nil
      end
    end),
    MODERN
  ),
  fault(
    "subscriptions:changes:tools-announced",
    "tells only the two oldest subscriptions",
    MIX,
    edits.wrapping(Server, "publish", function(original, server, method, params)
      local all = server.subscriptions
      if all[1] and method:find("tools") then
        server.subscriptions = { table.unpack(open_listens(all[1]), 1, 2) }
      end
      original(server, method, params)
      server.subscriptions = all
    end),
    { revision = protocol.MODERN, stalls = true }
  ),
  fault(
    OWN,
    "answers tasks/get with the newest task",
    "server/tasks/several",
    edits.wrapping(Store, "find", function(original, store, id, owner)
      local found, all = original(store, id, owner), store:all(owner)
      return found and not found:is_over() and not all[#all]:is_over() and all[#all] or found
    end),
    MODERN
  ),
}
