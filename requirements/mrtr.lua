-- Multi round-trip requests: input_required, and the retry that answers it.
local input_messages = require("requirements.lib.input_messages")
local repeated_key = require("requirements.lib.repeated_key")

local PAGE = "basic/patterns/mrtr#"
local CLIENT = PAGE .. "client-requirements-basic-workflow/"
local SERVER = PAGE .. "server-requirements-basic-workflow/"
local ASKS = "an input_required result, as the fixtures test_input_required_result_* give"

local RETRY = { "requestState", "inputResponses" }

---A script's retries are as wrong as its scenario wants, and a round may be among what a recorder lost.
---@param fields table with `on_retry`, which is shown each request that answers a round
---@return RequirementDeclaration
local function of_retries(fields)
  local rule = fields.on_retry
  fields.on_retry, fields.members, fields.subject_only = nil, RETRY, true
  function fields.on_request(check, request)
    local round = request.round or request.foreign_round
    if round and not request.channel.conversation.lacks_response then
      rule(check:cite(round.response.request, round.response), request, request.round)
    end
  end
  return fields
end

requirement "mrtr:retry:echoes-state"(of_retries {
  added = 1,
  level = "MUST",
  role = "client",
  since = "2026-07-28",
  statements = { CLIENT .. 2, CLIENT .. 3, PAGE .. "inputrequiredresult/1" },
  provoked = true,
  summary = "A retry returns requestState exactly as it came, whatever it looks like.",
  reading = "Retrying is optional. A client may retry by itself, hand the result to the caller, or give an error.",
  on_retry = function(check, request, round)
    if round and round.state ~= nil then
      check:equal(request.params.requestState, round.state, "requestState")
    end
  end,
})

requirement "mrtr:retry:no-invented-state"(of_retries {
  added = 1,
  level = "MUST",
  role = "client",
  since = "2026-07-28",
  statements = { CLIENT .. 4 },
  provoked = true,
  summary = "A retry has no requestState if the result before it had none.",
  on_retry = function(check, request, round)
    if round and round.state == nil then
      check:equal(request.params.requestState, nil, "requestState")
    end
  end,
})

requirement "mrtr:retry:answers-inputs"(of_retries {
  added = 1,
  level = "MUST",
  role = "client",
  since = "2026-07-28",
  statements = { CLIENT .. 1 },
  provoked = true,
  summary = "A retry is the original request, with the answer to each input request under its key.",
  on_retry = function(check, request, round)
    if not round then
      return
    end
    local original = round.response.request
    check:equal(
      values.object(request.params.arguments),
      values.object(original.params.arguments),
      "arguments"
    )
    -- A client need not answer what it should never have been asked.
    for _, key in ipairs(round.response.deliberate and {} or values.keys(round.asked)) do
      local method, answer =
        values.get(round.asked[key], "method"), values.get(request.params.inputResponses, key)
      if protocol.INPUT_CAPABILITY[method] then
        check:value(
          input_messages.is_answer_to(method, answer),
          "an answer to " .. method,
          ("inputResponses[%s]"):format(values.show(key)),
          answer
        )
      end
    end
  end,
})

requirement "mrtr:retry:fresh-id"(of_retries {
  added = 1,
  level = "MUST",
  role = "client",
  since = "2026-07-28",
  statements = { CLIENT .. 5, "server/tools#input-required-tool-results/1" },
  provoked = true,
  summary = "A retry has an id that no earlier attempt had.",
  on_retry = function(check, request, round)
    while round do
      local earlier = round.response.request
      check:cite(earlier):value(not values.same(request.id, earlier.id), "a new id", "id", request.id)
      round = round.previous
    end
  end,
})

requirement "mrtr:retry:no-leak"(of_retries {
  added = 1,
  level = "MUST",
  role = "client",
  since = "2026-07-28",
  statements = { CLIENT .. 6 },
  provoked = true,
  summary = "One request's state and answers appear in no other request.",
  on_retry = function(check, request, round)
    check:that(
      round,
      "no state or answers of another request",
      "those of " .. (request.foreign_round or round).response.request:summary()
    )
    for _, key in ipairs(round and values.keys(values.object(request.params.inputResponses)) or {}) do
      local other = not round.asked[key]
        and request.channel.conversation.rounds:find(function(other)
          return other.asked[key] and other.call ~= round.call
        end)
      -- A client may repeat the answers of its own earlier rounds.
      check:value(not other or round.previous, "no other request's answers", "an answer to", key)
    end
  end,
})

requirement "mrtr:retry:follows-bare-state" {
  level = "POLICY",
  profile = "robustness",
  by_default = 3,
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
  reading = "Any server may ask again, so eight further rounds are answered.",
}

requirement "mrtr:round:takes-answers" {
  added = 3,
  level = "POLICY",
  profile = "robustness",
  by_default = 3,
  warns = true,
  role = "server",
  since = "2026-07-28",
  page = PAGE .. "basic-workflow",
  summary = "A fixture does not ask again once it has had a valid answer to each of its questions.",
  reading = "A server may ask as often as it likes, so this only warns.",
  harm = "waste",
  matters = "The user is shown a form again that they have just filled in.",
  mend = "Read the inputResponses of every retry, and ask only for what is missing or wrong.",
}

requirement "mrtr:round:own-answers" {
  added = 3,
  level = "MUST",
  role = "server",
  since = "2026-07-28",
  page = PAGE .. "basic-workflow",
  summary = "A call completes with its own answers, though another like it is answered before it or in between.",
  harm = "security",
  matters = "What one user has entered ends up in the result of another's call.",
  mend = "Keep the answers of earlier rounds in the requestState, or under a key that is in it.",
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

requirement "mrtr:capability:lists-all-missing" {
  added = 3,
  level = "POLICY",
  profile = "robustness",
  by_default = 3,
  warns = true,
  role = "server",
  since = "2026-07-28",
  page = "basic/index#_meta",
  summary = "Error -32021 lists each capability that is missing for the inputs which are asked for at once.",
  reading = "The text has the error list the missing ones, and does not say all, so this only warns.",
  harm = "diagnosis",
  matters = "A client that declares what the error lists is refused again, once for each capability.",
  mend = "Gather what all the input requests need before refusing.",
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
