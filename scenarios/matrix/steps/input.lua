local inputs = require("harness.lua.mcp.inputs")
local protocol = require("harness.lua.mcp.protocol")
local values = require("harness.lua.core.values")

local get = values.get

---@class AskingFixture
---@field params table
---@field method string of the input request
---@field answer table

---@param name string
---@param method string
---@param answer table
---@param arguments? table
---@return AskingFixture
local function asking(name, method, answer, arguments)
  return { params = { name = name, arguments = arguments or {} }, method = method, answer = answer }
end

local MRTR, SAMPLE = "test_input_required_result_", inputs.ANSWERS[inputs.SAMPLING]

---Fixtures that ask once, by era. A legacy form's fields are the server's choice, so that is declined.
local ASKING = {
  modern = {
    asking(MRTR .. "request_state", inputs.ELICITATION, { action = "accept", content = { ok = true } }),
    asking(MRTR .. "elicitation", inputs.ELICITATION, { action = "accept", content = { name = "Ada" } }),
    asking(MRTR .. "sampling", inputs.SAMPLING, SAMPLE),
  },
  legacy = {
    asking("test_sampling", inputs.SAMPLING, SAMPLE, { prompt = "Name a colour." }),
    asking("test_elicitation", inputs.ELICITATION, { action = "decline" }, { message = "Who is it?" }),
  },
}

---@param step TourStep
---@return AskingFixture? fixture one that the server has and the client can answer
---@return TourStepEnding? why_not
local function choose(step)
  local t = step.t
  local answerable = values.filter(ASKING[protocol.revision(t.revision).era], function(fixture)
    local capability = protocol.INPUT_CAPABILITY[fixture.method]
    return t:has(capability) and inputs.capabilities(t.revision)[capability]
  end)
  if not answerable[1] or step.is_modern and not (t:has("input-auto") or t:has("input-manual")) then
    return nil, step.lacks("the client answers no input requests")
  end
  local fixture = values.filter(answerable, function(one)
    return step:has_fixture(one.params.name)
  end)[1]
  return fixture, step.skips("needs a server with the fixture " .. answerable[1].params.name)
end

---@param step TourStep
---@return true? is_manual the application itself has to come back with the answers
local function manual(step)
  return step.is_modern and not step.t:has("input-auto") or nil
end

local input = { name = "input" }

---@param step TourStep
---@return ConnectOptions
function input.connect_options(step)
  local fixture = choose(step)
  return fixture
      and {
        capabilities = { [protocol.INPUT_CAPABILITY[fixture.method]] = {} },
        answers = { [fixture.method] = fixture.answer },
        manual = manual(step),
      }
    or {}
end

---@param step TourStep
---@return TourStepEnding?
function input.run(step)
  local fixture, why_not = choose(step)
  if not fixture then
    return why_not
  end
  local outcome = step:request("tools/call", fixture.params, { manual = manual(step) })
  if manual(step) and get(outcome.result, "resultType") == "input_required" then
    local retry =
      values.merge(fixture.params, { requestState = outcome.result.requestState, inputResponses = {} })
    for key in pairs(values.object(outcome.result.inputRequests)) do
      retry.inputResponses[key] = fixture.answer
    end
    outcome = step:request("tools/call", retry, { manual = true })
  end
  local results, trouble = step:seen("server", "result", "tools/call"), step:trouble_with(outcome)
  local has_asked = step:seen("server", "request", fixture.method)[1]
    or get(results[1], "body", "resultType") == "input_required"
  if results[2] and results[#results].body.resultType == "input_required" then
    return step.fails("the server asked again, though it had been answered", "server")
  elseif not trouble and not has_asked then
    return step.skips(("needs %s to ask for input, which it did not"):format(fixture.params.name))
  elseif get(outcome.result, "resultType") == "input_required" then
    return step.fails("the client did not come back with the answers", "client")
  end
  return trouble or step:lost_text(outcome)
end

return input
