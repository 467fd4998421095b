-- What a server makes of the state and the answers in a retry.
local refusals = require("requirements.lib.refusals")

local PAGE = "basic/patterns/mrtr#"
local SERVER = PAGE .. "server-requirements-basic-workflow/"
local REFUSALS = "An error, a tool error and asking anew all count as refusing."

requirement "mrtr:state:tampering-refused" {
  level = "MUST",
  role = "server",
  since = "2026-07-28",
  statements = { SERVER .. 3, SERVER .. 4, SERVER .. 5, PAGE .. "security-considerations/1" },
  summary = "A retry whose requestState was altered or made up does not complete the call.",
  reading = "Protection is optional where the state decides nothing, so only the fixture that promises it is tried. "
    .. REFUSALS,
}

requirement "mrtr:state:bound-to-request" {
  level = "SHOULD",
  role = "server",
  since = "2026-07-28",
  statements = { SERVER .. 6 },
  summary = "State that was given for one tool does not complete a call of another, nor one by another user.",
  partial = "The expiry.",
  reading = REFUSALS .. " Another user is tried with --issuer.",
}

requirement "mrtr:state:single-use" {
  level = "MUST",
  role = "server",
  since = "2026-07-28",
  statements = { SERVER .. 7 },
  summary = "State that is good for one use does not complete a second call.",
  reading = REFUSALS,
}

requirement "mrtr:responses:validated" {
  level = "SHOULD",
  role = "server",
  since = "2026-07-28",
  statements = { PAGE .. "error-handling/1" },
  summary = "Something that is no answer at all is not taken for one.",
  reading = REFUSALS,
}

requirement "mrtr:responses:malformed-error" {
  level = "SHOULD",
  role = "server",
  since = "2026-07-28",
  statements = { PAGE .. "error-handling/2" },
  provoked = true,
  summary = "A retry whose inputResponses is no object, or whose requestState is no string, gets a JSON-RPC error.",
  on_flawed = refusals.on({ "malformed-retry" }, function(check, outcome)
    -- A server that only has the client come back later has not looked at the request yet.
    local result = values.object(outcome.result)
    if result.resultType ~= "input_required" or result.inputRequests then
      refusals.demand(check, outcome, outcome.error, "an error")
    end
  end),
}

requirement "mrtr:responses:ignores-surplus" {
  level = "SHOULD",
  role = "server",
  since = "2026-07-28",
  statements = { PAGE .. "error-handling/3" },
  summary = "Answers and members that were not asked for do not stop a retry from completing.",
}

requirement "mrtr:responses:asks-again" {
  level = "SHOULD",
  role = "server",
  since = "2026-07-28",
  statements = { PAGE .. "error-handling/4" },
  provoked = true,
  summary = "A retry that lacks a needed answer is asked for it again, and gets no error.",
  methods = values.keys(protocol.NAMED_BY),
  subject_only = true,
  on_error = function(check, response)
    local retry = response.request
    local round = retry and retry.flaws and not retry.flaws[1] and retry.round
    if not retry or not round then
      return
    end
    local is_plain = retry.params.requestState == round.state
      and not retry.cancelled
      and values.get(response.error, "code") == protocol.INVALID_PARAMS
    for _, key in ipairs(is_plain and values.keys(round.asked) or {}) do
      if values.get(retry.params.inputResponses, key) == nil then
        check:cite(round.response):that(false, values.show(key) .. " is asked for again", response:summary())
      end
    end
  end,
}
