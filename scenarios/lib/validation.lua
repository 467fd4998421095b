-- Has the subject apply a schema to a value, whichever side it is: a client as a tool's outputSchema,
-- and a server through a fixture. The scenarios about JSON Schema are the same for both.
local automated = require("scenarios.lib.automated")
local builders = require("peers.server.builders")
local calls = require("scenarios.lib.calls")
local json = require("native.json")
local replies = require("peers.replies")
local values = require("harness.lua.core.values")

local TOOL = "test_simple_text"

local validation = {}

---@class Validated
---@field outcome Outcome the last request's
---@field is_accepted boolean
---@field is_refused boolean neither holds if there was no outcome in time
---@field is_left_out? boolean the client hid the tool from its application

---@alias Validate fun(source: table, value?: table): Validated

---@param outcome Outcome
---@return Validated
function validation.ruling_of(outcome)
  local is_accepted = calls.worked(outcome)
  return {
    outcome = outcome,
    is_accepted = is_accepted,
    is_refused = not is_accepted and (outcome.ok or outcome.error ~= nil),
  }
end

---Each schema gets a connection of its own, since a client may refuse a whole listing for one schema.
---@param t Context
---@param source table
---@param value? table
---@return Validated
local function by_client(t, source, value)
  local result = values.merge(builders.tool_result(json.encode(value or {})), { structuredContent = value })
  local listed = { inputSchema = { type = "object" }, outputSchema = source }
  local server =
    t:server { tools = { [TOOL] = builders.tool(replies.rpc.deliberate(builders.always(result)), listed) } }
  server:on("tools/list", replies.rpc.deliberate())
  local connection = t:control(t.subject:connect(server))
  local listing = connection:request("tools/list")
  if not listing.ok then
    return validation.ruling_of(listing)
  elseif not (t.served or calls.find(values.array(values.get(listing.result, "tools")), TOOL)) then
    return { outcome = listing, is_accepted = false, is_refused = true, is_left_out = true }
  end
  local called = connection:request("tools/call", { name = TOOL, arguments = {} })
  if called.hides_result and not t.by_hand then
    (called --[[@as HostStep]]):demand_outcome()
  end
  return validation.ruling_of(called)
end

---@param t Context
---@return Validate
function validation.of(t)
  if t.job.role == "client" then
    return function(source, value)
      return by_client(t, source, value)
    end
  end
  local name, client = t:fixture("test_schema_validation"), t:client()
  return function(source, value)
    local params = { name = name, arguments = { schema = source, value = value } }
    return validation.ruling_of(client:request("tools/call", params, { deliberate = true }))
  end
end

---@param member table
---@param keywords? table
---@return table schema of an object whose member `it` has that schema
function validation.around(member, keywords)
  return values.merge({ type = "object", properties = { it = member }, required = { "it" } }, keywords)
end

---Ends the scenario unless the subject accepts a value that fits its schema, by default a plain one.
---@param t Context
---@param validate Validate
---@param source? table
---@param value? table
---@return Validated control
function validation.control(t, validate, source, value)
  automated(t, "say whether the client accepted a result")
  local ruling = validate(source or validation.around({ type = "number" }), value or { it = 1 })
  t:control(ruling.outcome)
  if not ruling.is_accepted or ruling.outcome.is_unreported then
    t:skip("needs a subject that shows that it accepted a value which fits its schema")
  end
  return ruling
end

---Ends the scenario unless the subject validates at all.
---@param t Context
---@return Validate
function validation.in_use(t)
  local validate = validation.of(t)
  automated(t, "say whether the client accepted a result")
  local misfit = validate(validation.around({ type = "number" }), { it = {} })
  if not misfit.is_accepted then
    validation.control(t, validate)
  end
  if not misfit.is_refused then
    -- A program with no driver has just the features that it shows.
    local stop = t.served and t.not_applicable or t.skip
    stop(t, "needs a subject that validates values against their schemas")
  end
  return validate
end

---@param ruling Validated
---@return string
function validation.words(ruling)
  local outcome = ruling.outcome
  return ruling.is_left_out and "the tool was left out of the list"
    or ruling.is_refused and outcome.ok and "the tool error " .. values.show(outcome.result.content)
    or outcome:describe()
end

---@param check Check
---@param ruling Validated
---@param fits boolean
---@param what string the value and the schema, in words
---@return Check
function validation.expect(check, ruling, fits, what)
  local ok = fits and ruling.is_accepted or not fits and ruling.is_refused
  return check
    :cite(ruling.outcome)
    :that(ok, what .. (fits and " is accepted" or " is refused"), validation.words(ruling))
end

return validation
