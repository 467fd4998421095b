-- Multi round-trip requests: input_required, and the retry that answers it.
local input_messages = require("requirements.lib.input_messages")
local repeated_key = require("requirements.lib.repeated_key")

local PAGE = "basic/patterns/mrtr#"
local CLIENT = PAGE .. "client-requirements-basic-workflow/"
local SERVER = PAGE .. "server-requirements-basic-workflow/"
local ASKS = "an input_required result, as the fixtures test_input_required_result_* give"

requirement "mrtr:retry:echoes-state" {
  added = 1,
  level = "MUST",
  role = "client",
  since = "2026-07-28",
  statements = { CLIENT .. 2, CLIENT .. 3, PAGE .. "inputrequiredresult/1" },
  summary = "A retry returns requestState exactly as it came, whatever it looks like.",
  reading = "Retrying is optional. A client may retry by itself, hand the result to the caller, or give an error.",
}

requirement "mrtr:retry:no-invented-state" {
  added = 1,
  level = "MUST",
  role = "client",
  since = "2026-07-28",
  statements = { CLIENT .. 4 },
  summary = "A retry has no requestState if the result before it had none.",
}

requirement "mrtr:retry:answers-inputs" {
  added = 1,
  level = "MUST",
  role = "client",
  since = "2026-07-28",
  statements = { CLIENT .. 1 },
  summary = "A retry is the original request, with the answer to each input request under its key.",
}

requirement "mrtr:retry:fresh-id" {
  added = 1,
  level = "MUST",
  role = "client",
  since = "2026-07-28",
  statements = { CLIENT .. 5, "server/tools#input-required-tool-results/1" },
  summary = "A retry has an id that no earlier attempt had.",
}

requirement "mrtr:retry:no-leak" {
  added = 1,
  level = "MUST",
  role = "client",
  since = "2026-07-28",
  statements = { CLIENT .. 6 },
  summary = "One request's state and answers appear in no other request.",
}

requirement "mrtr:retry:follows-bare-state" {
  level = "POLICY",
  profile = "robustness",
  role = "client",
  since = "2026-07-28",
  needs = { "input-auto" },
  page = PAGE .. "client-requirements-basic-workflow",
  summary = "A client that retries by itself also does so when the result has a state and asks for nothing.",
}

---@param rule fun(check: Check, result: table, response: Message)
---@return fun(check: Check, response: Message)
local function on_input_required(rule)
  return function(check, response)
    if response.request and input_messages.asks(response.result) then
      rule(check, response.result, response)
    end
  end
end

requirement "mrtr:result:supported-requests-only" {
  level = "MUST",
  role = "server",
  since = "2026-07-28",
  statements = { PAGE .. "supported-requests/1" },
  summary = "Only tools/call, prompts/get and resources/read are answered with input_required.",
  on_result = function(check, response)
    local method = response.request and response.request.method
    if method and not protocol.NAMED_BY[method] then
      check:value(not input_messages.asks(response.result), "a final result", "input_required for", method)
    end
  end,
}

requirement "mrtr:result:has-requests-or-state" {
  added = 1,
  level = "MUST",
  role = "server",
  since = "2026-07-28",
  statements = { SERVER .. 8 },
  summary = "An input_required result has an inputRequests object, a requestState string, or both.",
  trigger = ASKS,
  methods = values.keys(protocol.NAMED_BY),
  on_result = on_input_required(function(check, result)
    local requests, state = result.inputRequests, result.requestState
    check
      :that(requests ~= nil or state ~= nil, "inputRequests or requestState", "neither")
      :value(requests == nil or values.is_object(requests), "an object", "inputRequests", requests)
      :value(state == nil or type(state) == "string", "a string", "requestState", state)
  end),
}

requirement "mrtr:result:unique-keys" {
  level = "MUST",
  role = "server",
  since = "2026-07-28",
  statements = { SERVER .. 1 },
  summary = "No key appears twice in inputRequests.",
  trigger = ASKS,
  members = { "inputRequests" },
  on_result = on_input_required(function(check, result, response)
    if values.is_object(result.inputRequests) then
      local key = repeated_key(response.raw, { "result", "inputRequests" })
      check:value(not key, "each key once", "a second", key)
    end
  end),
}

requirement "mrtr:result:known-input-kinds" {
  added = 1,
  level = "MUST",
  role = "server",
  since = "2026-07-28",
  statements = { SERVER .. 2 },
  summary = "An input request asks for an elicitation, a sample or the roots.",
  trigger = ASKS,
  members = { "inputRequests" },
  on_result = on_input_required(function(check, result)
    local requests = values.object(result.inputRequests)
    for _, key in ipairs(values.keys(requests)) do
      local method = values.get(requests[key], "method")
      check:value(
        protocol.INPUT_CAPABILITY[method],
        "elicitation/create, sampling/createMessage or roots/list",
        "method",
        method
      )
    end
  end),
}

requirement "mrtr:result:declared-inputs-only" {
  added = 1,
  level = "MUST",
  role = "server",
  since = "2026-07-28",
  statements = { SERVER .. 9, SERVER .. 10, "basic/index#_meta/10" },
  summary = "The server asks only for kinds of input that this request declared.",
  trigger = ASKS,
  parts = { "InputRequest" },
  on_part = function(check, request, message)
    local declared, name = input_messages.declared(check, message), protocol.INPUT_CAPABILITY[request.method]
    if declared and name then
      check:value(
        declared[name],
        "only what is in " .. values.show(declared),
        "a request for",
        request.method
      )
    end
  end,
}

requirement "mrtr:round:completes" {
  added = 1,
  level = "MUST",
  role = "server",
  since = "2026-07-28",
  page = PAGE .. "basic-workflow",
  summary = "A retry with the answers and the state is accepted as a request of its own, and completes the call.",
  reading = "Any server may ask again. A fixture has a known number of rounds, so for it those have to be enough.",
}

requirement "mrtr:round:survives-abandonment" {
  level = "MUST",
  role = "server",
  since = "2026-07-28",
  statements = { SERVER .. 11 },
  summary = "Requests are served as before while earlier input_required results go without a retry.",
}

requirement "mrtr:capability:missing-32021" {
  level = "MUST",
  role = "server",
  since = "2026-07-28",
  statements = { "basic/index#_meta/11" },
  summary = "A request that fails for want of a client capability gets -32021, which names the capability.",
  reading = "A server may instead finish without the input, except in test_missing_capability.",
  trigger = "a request that needs an undeclared capability, as the fixture test_missing_capability does",
  on_error = function(check, response)
    if values.get(response.error, "code") == protocol.MISSING_CAPABILITY then
      local required = values.get(response.error, "data", "requiredCapabilities")
      check:value(
        next(values.object(required)),
        "the missing capabilities",
        "data.requiredCapabilities",
        required
      )
    end
  end,
}

requirement "mrtr:capability:missing-400" {
  level = "MUST",
  role = "server",
  since = "2026-07-28",
  transport = "http",
  statements = { "basic/index#_meta/12" },
  summary = "Error -32021 comes with status 400.",
  reading = "An event stream that has begun has its status already, so an error in one is not judged.",
  trigger = "a request that needs an undeclared capability, as the fixture test_missing_capability does",
  on_error = function(check, response)
    local side = response.channel.server
    if
      values.get(response.error, "code") == protocol.MISSING_CAPABILITY
      and side.media_type ~= "text/event-stream"
    then
      check:equal(side.status, 400, "HTTP status")
    end
  end,
}
