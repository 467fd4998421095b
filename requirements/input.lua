-- What elicitation, sampling and roots have in common, and their rules that no traffic shows.
requirement "input:request:completes-call" {
  level = "MUST",
  role = "server",
  through = "2025-11-25",
  page = "client/sampling#message-flow",
  summary = "A call that makes a request of the client is answered once the client has answered or refused.",
  reading = "After a refusal any result or error will do. After an answer a fixture has to succeed.",
}

requirement "input:request:answered" {
  level = "MUST",
  role = "client",
  through = "2025-11-25",
  page = "client/sampling#message-flow",
  summary = "A request for input of a declared kind gets the application's answer, also in the middle of a call.",
}

requirement "input:request:reaches-application" {
  added = 3,
  level = "POLICY",
  profile = "robustness",
  by_default = 3,
  role = "client",
  needs = { "input-events" },
  page = "client/sampling#message-flow",
  summary = "The application is given a form, a URL or a request for a sample with all that the server put in it.",
  reading = "It is for the application to change or ignore a part. A zero or an empty value may arrive as absent.",
  harm = "wrong-data",
  matters = "The user or the model is asked something else than the server meant.",
  mend = "Hand the request's params on whole, and add to your types the members that they lack.",
}

requirement "input:answer:reaches-server" {
  added = 3,
  level = "POLICY",
  profile = "robustness",
  by_default = 3,
  role = "client",
  since = "2025-11-25",
  page = "client/sampling#message-flow",
  summary = "A request with every optional member is answered, and the application's answer arrives unchanged.",
  harm = "wrong-data",
  matters = "The server gets no answer, or another than the user or the model gave.",
  mend = "Send the handler's result as it is. Mind 0, false and empty text, and values at a bound of the form.",
}

---@param page string
---@param numbers table<string, integer[]> those of the statements, by section
---@param more? string[] whole keys
---@return string[] keys in both lists
local function cited(page, numbers, more)
  local keys = more or {}
  for _, section in ipairs(values.keys(numbers)) do
    for _, number in ipairs(numbers[section]) do
      keys[#keys + 1] = ("*/client/%s#%s/%d"):format(page, section, number)
    end
  end
  return keys
end

requirement "elicitation:secrets:kept-from-client" {
  level = "MUST",
  role = "server",
  since = "2025-06-18",
  statements = cited("elicitation", {
    ["user-interaction-model"] = { 1, 2 },
    ["form-mode-security"] = { 1 },
    ["safe-url-handling"] = { 1, 2 },
    ["understanding-the-distinction"] = { 1, 4 },
  }),
  summary = "Secrets are not asked for in forms, put in URLs or passed to the client.",
  unobservable = "Whether a field or a URL is sensitive is a matter of its meaning.",
}

requirement "elicitation:identity:verified" {
  level = "MUST",
  role = "server",
  since = "2025-11-25",
  statements = cited("elicitation", {
    statefulness = { 1, 2, 3 },
    ["identifying-the-user"] = { 1 },
    phishing = { 1, 2, 3 },
    ["url-mode-elicitation-for-oauth-flows"] = { 1 },
    ["understanding-the-distinction"] = { 2, 3 },
  }, { "2025-11-25/client/elicitation#statefulness/4" }),
  summary = "Stored state and visits to a URL are tied to a verified user, apart from the client's own authorization.",
  unobservable = "It takes place inside the server, or between it, a browser and a third party.",
}

requirement "elicitation:urls:advice" {
  level = "SHOULD",
  role = "server",
  since = "2025-11-25",
  statements = cited("elicitation", { ["safe-url-handling"] = { 3, 4 }, ["identifying-the-user"] = { 2 } }),
  summary = "Forms hold no links to follow, URLs use HTTPS outside development, and the security advice is kept to.",
  unobservable = "Neither the purpose of a link nor whether a server is in development shows on the wire.",
}

requirement "elicitation:interface:consent" {
  level = "MUST",
  role = "client",
  since = "2025-11-25",
  statements = cited("elicitation", {
    ["user-interaction-model"] = { 3 },
    ["security-considerations"] = { 2 },
    ["safe-url-handling"] = { 8, 9 },
  }),
  summary = "The user sees who asks and the whole URL, can review or refuse, and visits it in an isolated browser.",
  unobservable = "It is a matter of the host's user interface.",
}

requirement "elicitation:interface:advice" {
  level = "SHOULD",
  role = "client",
  since = "2025-06-18",
  statements = cited(
    "elicitation",
    { ["security-considerations"] = { 3, 4, 5 }, ["safe-url-handling"] = { 10, 11, 12 } },
    {
      "client/elicitation#example-request-sensitive-data/1",
      "2025-11-25/client/elicitation#security-considerations/6",
      "2025-11-25/client/elicitation#completion-notifications-for-url-mode-elicitation/4",
    }
  ),
  summary = "The host explains and throttles elicitations, marks doubtful URLs, and leaves the user in control.",
  unobservable = "It is a matter of the host's user interface, and no rate is given.",
}

requirement "sampling:model:obeys-request" {
  level = "MUST",
  role = "client",
  since = "2025-11-25",
  statements = cited(
    "sampling",
    { ["tool-choice-modes"] = { 1, 2 } },
    { "client/sampling#sampling-parameters/1" }
  ),
  summary = "The model keeps to toolChoice and to the limit of tokens.",
  unobservable = "A driver gives canned answers, and calls no model.",
}

requirement "sampling:data:handled-with-care" {
  level = "MUST",
  role = "both",
  statements = cited("sampling", { ["security-considerations"] = { 5 } }),
  summary = "Sensitive data in sampling is handled fittingly.",
  unobservable = "No criterion is given.",
}

requirement "sampling:interface:advice" {
  level = "SHOULD",
  role = "client",
  statements = cited(
    "sampling",
    { ["user-interaction-model"] = { 1, 2 }, ["security-considerations"] = { 1, 3, 4 } }
  ),
  summary = "A person can review and refuse sampling, the rate is limited, and hints guide the choice of model.",
  unobservable = "It is a matter of the host's user interface and its models, and no rate is given.",
}

requirement "sampling:tools:requests-bounded" {
  level = "SHOULD",
  role = "both",
  since = "2025-11-25",
  through = "2025-11-25",
  statements = { "client/sampling#security-considerations/7" },
  summary = "A loop of tool uses over separate sampling requests has a limit.",
  unobservable = "Nothing marks such requests as one loop, and no limit is given.",
}

requirement "roots:access:guarded" {
  level = "MUST",
  role = "client",
  statements = cited("roots", { ["security-considerations"] = { 1 } }),
  summary = "The host exposes only roots that it has vetted and may expose.",
  unobservable = "Permissions and monitoring are inside the host.",
}

requirement "roots:interface:advice" {
  level = "SHOULD",
  role = "client",
  statements = cited("roots", { ["implementation-guidelines"] = { 1 } }),
  summary = "The user consents to roots, and can manage them.",
  unobservable = "It is a matter of the host's user interface.",
}

requirement "roots:boundaries:respected" {
  level = "SHOULD",
  role = "server",
  statements = cited(
    "roots",
    { ["security-considerations"] = { 2 } },
    { "client/roots#implementation-guidelines/2" }
  ),
  summary = "The server keeps within the roots, and copes when one goes away.",
  unobservable = "What a server does with files does not show on the wire.",
}

requirement "input:deprecated:not-adopted" {
  level = "SHOULD",
  role = "both",
  since = "2026-07-28",
  statements = {
    "client/roots#top/1",
    "client/roots#top/2",
    "client/sampling#top/1",
    "client/sampling#top/2",
  },
  summary = "New implementations do without roots and sampling, and existing ones move away from them.",
  unobservable = "The age and the plans of an implementation do not show on the wire.",
}
