-- Elicitation, as the client answers it.
local input_messages = require("requirements.lib.input_messages")
local inputs = require("harness.lua.mcp.inputs")
local refusals = require("requirements.lib.refusals")
local schemas = require("requirements.lib.schemas")
local support = require("harness.lua.mcp.input.support")

local PAGE = "*/client/elicitation#"
local ANSWER = { "elicitation/create result" }

requirement "elicitation:capability:declared" {
  level = "MUST",
  role = "client",
  since = "2025-06-18",
  needs = { "elicitation" },
  statements = { PAGE .. "capabilities/1" },
  summary = "A client that answers elicitations declares the capability.",
  reading = "In 2026-07-28 it is due on each request that can be answered with input_required. Declining or "
    .. "cancelling does not show that a client has the feature.",
  parts = ANSWER,
  on_part = input_messages.declares(inputs.ELICITATION),
}

requirement "elicitation:capability:supports-a-mode" {
  level = "MUST",
  role = "client",
  since = "2025-11-25",
  needs = { "elicitation" },
  statements = { PAGE .. "capabilities/2" },
  provoked = true,
  summary = "A client answers an elicitation in a mode that it declared.",
  parts = ANSWER,
  subject_only = true,
  -- A legacy client has to refuse such a request, which is elicitation:mode:undeclared-32602.
  on_part = function(check, answer, message)
    local question = protocol.is_modern(message.revision) and input_messages.question_of(answer, message)
    local declared = question and answer.action == "accept" and input_messages.declared(check, message)
    if question and declared and declared.elicitation then
      local mode = question.mode or "form"
      check:value(support.has_mode(declared, mode), "a mode that it declared", "an answer in the mode", mode)
    end
  end,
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
  provoked = true,
  summary = "An elicitation in a mode that the client did not declare gets -32602.",
  on_flawed = refusals.with({ "undeclared-mode" }, { protocol.INVALID_PARAMS }),
}

requirement "elicitation:form:applies-defaults" {
  level = "SHOULD",
  role = "client",
  since = "2025-11-25",
  needs = { "elicitation-defaults" },
  statements = { PAGE .. "requested-schema/1" },
  summary = "A form that is accepted is answered with the default of each field that was left untouched.",
}

requirement "elicitation:answer:client-validates" {
  level = "SHOULD",
  role = "client",
  since = "2025-06-18",
  needs = { "elicitation" },
  statements = { PAGE .. "form-mode-security/2" },
  provoked = true,
  summary = "An answer that does not fit the form is not sent.",
  parts = ANSWER,
  subject_only = true,
  on_part = function(check, answer, message)
    local form = answer.action == "accept"
      and values.get(input_messages.question_of(answer, message), "requestedSchema")
    if values.is_object(form) then
      schemas.report(check, "content", schemas.apply(form, values.object(answer.content), message.revision))
    end
  end,
}

requirement "elicitation:url:not-fetched" {
  level = "MUST",
  role = "client",
  since = "2025-11-25",
  needs = { "elicitation-url" },
  statements = { PAGE .. "safe-url-handling/6", PAGE .. "safe-url-handling/7", PAGE .. "safe-url-handling/5" },
  summary = "Unless the user consents, nothing is requested from the host of an elicitation's URL.",
  partial = "What the user is shown, and whether the host opens the URL in another way.",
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
