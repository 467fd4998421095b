-- The kinds of state that one answer gives out and a later request brings back, and how a replica shows
-- that it does not know one.
local listings = require("harness.lua.mcp.listings")
local protocol = require("harness.lua.mcp.protocol")
local tasks = require("harness.lua.mcp.tasks")
local values = require("harness.lua.core.values")

local get = values.get

---@class StateOrigin
---@field response Message that gave the state out
---@field first_result table of the exchange that this continues

---@class StateKind
---@field words string
---@field id string the requirement that it works on any replica
---@field given? fun(result: table, request: table): any what a result gives out, if it is a string
---@field brought? fun(request: table): any likewise, what a request brings back
---@field moves? fun(request: table): boolean whether another replica may be sent that; by default it may
---@field is_lost? fun(result: table, request: table, issued: StateOrigin): boolean though there is no error
---@field shows_nothing? fun(result: table): boolean a replica could give it with or without knowing the state
---@field may_be_stale? fun(result: table): boolean the scenario is then given the issuer's answer

---@param result any
---@param request table
---@return any key of the page's first entry
local function first_key(result, request)
  local listing = listings.BY_METHOD[request.method]
  return get(result, listing.member, 1, listing.key)
end

---A round without a requestState is known by what it calls.
---@param state any
---@param request table
---@return any
local function round_of(state, request)
  local target = get(request.params, protocol.NAMED_BY[request.method])
  return state or type(target) == "string" and request.method .. " " .. target
end

---@type StateKind[]
return {
  {
    words = "cursor",
    id = "replicas:cursor:carries-over",
    given = function(result, request)
      return listings.BY_METHOD[request.method] and result.nextCursor
    end,
    brought = function(request)
      return listings.BY_METHOD[request.method] and get(request.params, "cursor")
    end,
    is_lost = function(result, request, issued)
      local key = first_key(result, request)
      return key == nil or values.same(key, first_key(issued.first_result, request))
    end,
  },
  {
    words = "requestState",
    id = "replicas:input-round:carries-over",
    given = function(result, request)
      return result.resultType == "input_required" and round_of(result.requestState, request)
    end,
    brought = function(request)
      local state = get(request.params, "requestState")
      return (state or get(request.params, "inputResponses")) and round_of(state, request)
    end,
    is_lost = function(result, _, issued)
      local asked = values.object(result.inputRequests)
      return result.isError == true
        or next(asked) ~= nil and values.same(asked, issued.response.body.inputRequests)
    end,
    shows_nothing = function(result)
      return result.resultType == "input_required" and not next(values.object(result.inputRequests))
    end,
  },
  {
    words = "task",
    id = "replicas:task:carries-over",
    given = function(result)
      return result.resultType == "task" and result.taskId
    end,
    brought = function(request)
      return get(request.params, "taskId") or get(request.params, "notifications", "taskIds", 1)
    end,
    -- A balancer may route by the task's header, so nothing that the task depends on goes elsewhere.
    moves = function(request)
      return request.method == "tasks/get"
    end,
    may_be_stale = function(result)
      return not tasks.TERMINAL[result.status]
    end,
  },
}
