-- Replicas that do not act as one server, and some that do.
local edits = require("peers.reference.faults.edits")
local json = require("native.json")
local protocol = require("harness.lua.mcp.protocol")
local serving = require("peers.reference.faults.serving")
local sharing = require("peers.reference.faults.sharing")
local values = require("harness.lua.core.values")

local REPLICAS = 2

---Replicas that share all but what `limits` keeps from them.
---@param requirement? string
---@param name string
---@param scenario string|string[]
---@param how { limits?: table<string, EntryFilter>, edit?: fun(), profiles?: string[] }
---@return Mutation
local function replicas(requirement, name, scenario, how)
  return {
    requirement = requirement,
    name = name,
    scenario = scenario,
    transport = "http",
    replicas = REPLICAS,
    profiles = how.profiles,
    apply = function()
      sharing.apply(how.limits)
      if how.edit then
        how.edit()
      end
    end,
  }
end

---@param edit fun()
---@return fun()
local function on_second(edit)
  return function()
    if sharing.number > 1 then
      edit()
    end
  end
end

---@type EntryFilter
local function never()
  return false
end

---@type EntryFilter
local function until_restart()
  return sharing.number <= REPLICAS
end

local function needs_discovery()
  serving.method("server/discover", function(usual, call)
    call.server.state.is_discovered = true
    usual(call)
  end)()
  serving.method("prompts/get", function(usual, call)
    if call.modern and not call.server.state.is_discovered then
      return call:error(protocol.INVALID_REQUEST, { message = "Call server/discover first" })
    end
    usual(call)
  end)()
end

---@param on_unknown fun(usual: Reply, call: ServerCall)
---@return fun()
local function own_cursors(on_unknown)
  return function()
    edits.server_results("tools/list", function(result)
      result.nextCursor = result.nextCursor and sharing.number .. ":" .. result.nextCursor
    end)()
    serving.method("tools/list", function(usual, call)
      local cursor = call.params.cursor
      call.params.cursor = type(cursor) == "string" and cursor:match("^" .. sharing.number .. ":(.*)") or nil
      return (cursor and not call.params.cursor and on_unknown or function()
        usual(call)
      end)(usual, call)
    end)()
  end
end

---@type fun(usual: Reply, call: ServerCall)
local function refuse(_, call)
  call:error(protocol.INVALID_PARAMS, { message = "That cursor is not known here" })
end

local CARRIED, OFFER, RESTART =
  "server/replicas/carried-state", "server/replicas/offer", "server/replicas/restart"

return {
  replicas(nil, "replicas that share what they know", {
    "server/replicas",
    "server/pagination",
    "server/mrtr",
    "server/tasks/lifecycle",
  }, { profiles = { "replicas" } }),
  replicas(
    "replicas:request:any-replica",
    "needs a discovery on each replica",
    "server/replicas/any-replica",
    {
      edit = needs_discovery,
    }
  ),
  replicas("replicas:cursor:carries-over", "refuses another replica's cursor", "server/pagination/walk", {
    edit = own_cursors(refuse),
  }),
  replicas("replicas:cursor:carries-over", "begins again at another replica's cursor", CARRIED, {
    edit = own_cursors(function(usual, call)
      usual(call)
    end),
  }),
  replicas("replicas:cursor:carries-over", "gives another page for another replica's cursor", OFFER, {
    edit = own_cursors(function(_, call)
      call:result({ tools = { { name = "some_other", inputSchema = { type = "object" } } } })
    end),
  }),
  replicas("replicas:input-round:carries-over", "keeps each requestState to itself", CARRIED, {
    limits = { state = never },
  }),
  replicas("replicas:task:carries-over", "keeps its tasks to itself", CARRIED, { limits = { task = never } }),
  replicas("replicas:listings:agree", "has one more prompt on one replica", OFFER, {
    edit = on_second(serving.extra_entry("prompts/list", "prompts", function()
      return "only_here"
    end)),
  }),
  replicas("replicas:listings:agree", "has another description on one replica", OFFER, {
    edit = on_second(serving.each_entry("tools/list", "tools", function(tool)
      tool.description = "A newer one"
    end)),
  }),
  replicas("replicas:listings:same-order", "orders the tools in another way on one replica", OFFER, {
    edit = on_second(edits.server_results("tools/list", function(result)
      result.tools = json.array(values.merge(result.tools))
      table.insert(result.tools, table.remove(result.tools, 1))
    end)),
  }),
  replicas("replicas:offer:same", "declares logging on one replica only", OFFER, {
    edit = on_second(serving.hiding("logging")),
  }),
  replicas("replicas:changes:reach-all", "tells only its own subscribers", "server/replicas/changes", {
    limits = { change = never },
  }),
  replicas("replicas:restart:serves-at-once", "needs a discovery after each start", RESTART, {
    edit = needs_discovery,
  }),
  replicas("replicas:restart:keeps-state", "forgets each requestState at a restart", RESTART, {
    limits = { state = until_restart },
  }),
  replicas("replicas:restart:keeps-state", "forgets its cursors at a restart", RESTART, {
    edit = own_cursors(refuse),
  }),
  replicas("replicas:restart:keeps-task", "forgets its tasks at a restart", RESTART, {
    limits = { task = until_restart },
  }),
}
