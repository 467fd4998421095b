-- Fits what a scenario asks of one connection to a behaviour of the driver.
local behaviours = require("harness.lua.commands.client.official.behaviours")
local protocol = require("harness.lua.mcp.protocol")
local values = require("harness.lua.core.values")

---One request that the driver is going to make.
---@class PlannedRequest
---@field method string
---@field sample? table its params in the control run
---@field params? table those that the context dictates
---@field name? string the tool's, where the method alone does not tell it from the others
---@field is_marker? boolean its coming shows that the step before succeeded
---@field takes_input? boolean no other behaviour does, so it may stand for a call with arguments
---@field stands_for? string the tool that the scenario has in mind

---@class Plan
---@field behaviour Behaviour
---@field observed Observed
---@field revision string what the driver is told
---@field credentials? table
---@field context? table
---@field steps PlannedRequest[]

---What a scenario asks of one connection.
---@class ConnectionUse
---@field options ConnectOptions
---@field official string[] what the scenario is a counterpart of
---@field requests { method: string, params: table, is_optional?: boolean }[]

local plan = {}

---@param step PlannedRequest
---@param method string
---@param params table
---@return boolean
function plan.serves(step, method, params)
  if step.is_marker or step.method ~= method then
    return false
  elseif step.params then
    return step.params.name == params.name and values.same(step.params.arguments, params.arguments or {})
  elseif method == "tools/call" then
    return step.takes_input or not next(values.object(params.arguments))
  end
  local key = protocol.NAMED_BY[method]
  return not params.cursor and (not key or values.get(step.sample, key) == params[key])
end

---@param use ConnectionUse
---@param learned Observed
---@return PlannedRequest[]
local function dictated_steps(use, learned)
  local steps = values.filter(learned.steps, function(step)
    return step.method ~= "tools/call"
  end)
  local function add(name, arguments, is_marker)
    local params = { name = name, arguments = arguments or {} }
    table.insert(steps, { method = "tools/call", name = name, params = params, is_marker = is_marker })
  end
  -- Without a marker, a call that fails before it is sent would look like a failure of the one before.
  for i, request in ipairs(use.requests) do
    if request.method == "tools/call" then
      add("mcpspar_marker_" .. i, {}, true)
      add(request.params.name, request.params.arguments)
    end
  end
  return steps
end

---@param behaviour Behaviour
---@param learned Observed
---@return PlannedRequest[]
local function fixed_steps(behaviour, learned)
  local steps, calls = {}, 0
  for i, step in ipairs(learned.steps) do
    calls = calls + (step.method == "tools/call" and 1 or 0)
    steps[i] = values.merge(step, {
      name = step.method == "tools/call" and behaviour.most_steps and step.sample.name or nil,
      takes_input = behaviour.answers ~= nil,
      is_marker = calls > (behaviour.most_steps or math.huge) or nil,
    })
  end
  return steps
end

---@param wanted? table
---@param declared table
---@return boolean
local function has_same_capabilities(wanted, declared)
  wanted = wanted or {}
  for _, name in pairs(protocol.INPUT_CAPABILITY) do
    if (wanted[name] == nil) ~= (declared[name] == nil) then
      return false
    end
  end
  return values.covers(declared, wanted)
end

---@param use ConnectionUse
---@param behaviour Behaviour
---@return boolean whether it is worth a control run
function plan.may_fit(use, behaviour)
  if behaviour.echo then
    return values.has(use.official, behaviour.name) and #use.requests == 1
  end
  local takes_input = values.get(use.options.capabilities, "elicitation") ~= nil
  return behaviours.can_use(behaviour, use.options.credentials) and takes_input == (behaviour.answers ~= nil)
end

---@param use ConnectionUse
---@param behaviour Behaviour
---@param revision string
---@param learned Observed
---@return Plan?
function plan.fit(use, behaviour, revision, learned)
  local options = use.options
  -- Some drivers authorize only in the legacy era, where the flow is the same.
  local has_right_era = learned.is_legacy ~= protocol.is_modern(revision) or options.credentials
  if
    learned.trouble
    or not has_right_era
    or (options.mode == "auto" and not learned.probes)
    or not (options.credentials or has_same_capabilities(options.capabilities, learned.capabilities))
  then
    return nil
  end
  local steps = behaviour.takes_calls and dictated_steps(use, learned) or fixed_steps(behaviour, learned)
  local place = 0
  for _, request in ipairs(use.requests) do
    local found = plan.find(steps, place, request.method, request.params)
    if found and request.method == "tools/call" and not steps[found].params then
      steps[found].stands_for = request.params.name
    elseif not found and not request.is_optional then
      return nil
    end
    place = found or place
  end
  return {
    behaviour = behaviour,
    observed = learned,
    revision = revision,
    credentials = options.credentials,
    context = behaviours.context(behaviour, options.credentials, steps),
    steps = steps,
  }
end

---@param steps PlannedRequest[]
---@param after integer
---@param method string
---@param params table
---@return integer? place of the next step that serves such a request
function plan.find(steps, after, method, params)
  for place = after + 1, #steps do
    if plan.serves(steps[place], method, params) then
      return place
    end
  end
end

return plan
