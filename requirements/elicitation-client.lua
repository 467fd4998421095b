-- Elicitation, as the client answers it.
local input_messages = require("requirements.lib.input_messages")
local inputs = require("harness.lua.mcp.inputs")
local refusals = require("requirements.lib.refusals")

local PAGE = "*/client/elicitation#"

requirement "elicitation:capability:declared" {
  level = "MUST",
  role = "client",
  since = "2025-06-18",
  needs = { "elicitation" },
  statements = { PAGE .. "capabilities/1" },
  summary = "A client that answers elicitations declares the capability.",
  reading = "In 2026-07-28 it is due on each request that can be answered with input_required. Declining or "
    .. "cancelling does not show that a client has the feature.",
  parts = { "elicitation/create result" },
  on_part = input_messages.declares(inputs.ELICITATION),
}

requirement "elicitation:capability:supports-a-mode" {
  level = "MUST",
  role = "client",
  since = "2025-11-25",
  needs = { "elicitation" },
  statements = { PAGE .. "capabilities/2" },
  summary = "A client answers an elicitation in a mode that it declared.",
}

requirement "elicitation:mode:absent-is-form" {
  level = "MUST",
  role = "client",
  since = "2025-06-18",
  needs = { "elicitation" },
  statements = { PAGE .. "elicitation-requests/2" },
  summary = "An elicitation that names no mode is answered as a form.",
  reading = "In 2025-06-18 no elicitation names one.",
}

requirement "elicitation:mode:undeclared-32602" {
  level = "MUST",
  role = "client",
  since = "2025-11-25",
  through = "2025-11-25",
  needs = { "elicitation" },
  statements = { "client/elicitation#error-handling/2" },
  summary = "An elicitation in a mode that the client did not declare gets -32602.",
  on_flawed = refusals.with({ "undeclared-mode" }, { protocol.INVALID_PARAMS }),
}

requirement "elicitation:form:applies-defaults" {
  level = "SHOULD",
  role = "client",
  since = "2025-11-25",
  needs = { "elicitation-defaults" },
  statements = { PAGE .. "requested-schema/1" },
  summary = "A form that is accepted untouched is answered with the default of each field.",
}

requirement "elicitation:answer:client-validates" {
  level = "SHOULD",
  role = "client",
  since = "2025-06-18",
  needs = { "elicitation" },
  statements = { PAGE .. "form-mode-security/2" },
  summary = "An answer that does not fit the form is not sent.",
}

requirement "elicitation:url:not-fetched" {
  level = "MUST",
  role = "client",
  since = "2025-11-25",
  needs = { "elicitation-url" },
  statements = { PAGE .. "safe-url-handling/6", PAGE .. "safe-url-handling/7", PAGE .. "safe-url-handling/5" },
  summary = "Unless the user consents, nothing is requested from the host of an elicitation's URL.",
}

requirement "elicitation:complete:stray-ignored" {
  level = "MUST",
  role = "client",
  since = "2025-11-25",
  through = "2025-11-25",
  needs = { "elicitation-url" },
  statements = { "client/elicitation#completion-notifications-for-url-mode-elicitation/3" },
  summary = "A notice of completion for an unknown or finished elicitation causes no retry and no failure.",
}
