-- Completion of arguments.
local content = require("requirements.lib.content")
local refusals = require("requirements.lib.refusals")

local PAGE = "server/utilities/completion"
local MOST_VALUES = 100

requirement "completion:capability:declared" {
  level = "MUST",
  role = "server",
  since = "2025-03-26",
  statements = { "*/" .. PAGE .. "#capabilities/1" },
  summary = "A server that suggests values has declared the completions capability.",
  reading = "Without the capability, an empty list of values shows no support.",
  trigger = "an argument for which the server suggests a value",
  methods = { "completion/complete" },
  on_result = content.declared_rule("completions", { "completion", "values" }),
}

requirement "completion:complete:answered" {
  level = "MUST",
  role = "server",
  page = PAGE .. "#requesting-completions",
  summary = "A server that declares completions has the method, and answers with a list of values.",
  reading = "It may refuse to complete any one argument, unless that is a fixture's.",
}

requirement "completion:result:at-most-100" {
  level = "MUST",
  role = "server",
  page = PAGE .. "#completion-results",
  summary = "A completion has no more than 100 values.",
  trigger = "an argument that the server completes",
  methods = { "completion/complete" },
  on_result = function(check, response)
    local count = #values.array(values.get(response.result, "completion", "values"))
    check:that(count <= MOST_VALUES, "at most 100 values", count .. " values")
  end,
}

requirement "completion:result:counts-agree" {
  added = 3,
  level = "SHOULD",
  role = "server",
  page = PAGE .. "#completion-results",
  summary = "A completion's total is no less than its number of values, and hasMore says whether it is more.",
  reading = "The schema defines them so without a keyword, so this only warns. A total of 0 may stand for none.",
  trigger = "a completion with a total",
  methods = { "completion/complete" },
  subject_only = true,
  on_result = function(check, response)
    local completion = values.object(values.get(response.result, "completion"))
    local count, total, has_more = #values.array(completion.values), completion.total, completion.hasMore
    if type(total) == "number" and total ~= 0 then
      check:value(total >= count, ("a total of %d or more"):format(count), "total", total)
      -- With exactly as many as may be sent, a total may be all that the server counted.
      if type(has_more) == "boolean" and not (has_more and count == MOST_VALUES) then
        check:equal(has_more, total > count, ("with %d values of %s, hasMore"):format(count, total))
      end
    end
  end,
}

requirement "completion:request:validated" {
  level = "MUST",
  role = "server",
  statements = { "*/" .. PAGE .. "#security/1" },
  provoked = true,
  summary = "A request for completion whose reference or argument is malformed is refused.",
  partial = "Rate limits and secrecy, which have no measure.",
  reading = "Any error will do.",
  on_flawed = refusals.any("missing-parameter", "malformed-completion"),
}

requirement "completion:request:standard-errors" {
  level = "SHOULD",
  role = "server",
  since = "2025-03-26",
  statements = { "*/" .. PAGE .. "#error-handling/1" },
  provoked = true,
  summary = "An unknown prompt or a missing parameter is refused with -32602, and without the capability "
    .. "the method is refused with -32601.",
  partial = "The code -32603 for a failure inside the server.",
  methods = { "completion/complete" },
  on_flawed = refusals.on(
    { "unknown-prompt", "missing-parameter", "undeclared-completion" },
    function(check, outcome)
      local is_undeclared = outcome.flaw.kind == "undeclared-completion"
      check:refused(outcome, is_undeclared and protocol.METHOD_NOT_FOUND or protocol.INVALID_PARAMS)
    end
  ),
}

requirement "completion:values:helpful" {
  level = "SHOULD",
  role = "server",
  statements = { "*/" .. PAGE .. "#implementation-considerations/1" },
  summary = "Suggestions are ranked, matched loosely and limited in rate.",
  unobservable = "Relevance and a fitting rate have no measure.",
}

requirement "completion:requests:sparing" {
  level = "SHOULD",
  role = "client",
  statements = { "*/" .. PAGE .. "#implementation-considerations/2" },
  summary = "Requests for completion are debounced and cached, and few or no suggestions are coped with.",
  unobservable = "This is done in the application's user interface.",
}
