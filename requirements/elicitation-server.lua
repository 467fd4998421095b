-- Elicitation, as the server asks for it: in input_required, or in a legacy revision by a request.
local forms = require("harness.lua.mcp.input.forms")
local input_messages = require("requirements.lib.input_messages")
local inputs = require("harness.lua.mcp.inputs")
local support = require("harness.lua.mcp.input.support")

local PAGE = "*/client/elicitation#"
local ASKS =
  "an elicitation, as the fixtures test_elicitation and test_input_required_result_elicitation make"
local VISITS = "an elicitation in URL mode, as the fixture test_elicitation_url makes"

---@param message Message
---@return any[] elicitations the parameters of those that an error -32042 lists
local function required_by(message)
  local is_required = values.get(message.error, "code") == inputs.URL_REQUIRED
  return is_required and values.array(values.get(message.error, "data", "elicitations")) or {}
end

requirement "elicitation:request:message-and-mode" {
  level = "MUST",
  role = "server",
  since = "2025-11-25",
  statements = { PAGE .. "elicitation-requests/1" },
  summary = "An elicitation has a message, and its mode is form, url or absent.",
  reading = "The table lists the mode as required, and the text lets a form leave it out.",
  trigger = ASKS,
  parts = { inputs.ELICITATION },
  on_part = function(check, params)
    check:value(type(params.message) == "string", "a string", "message", params.message):value(
      params.mode == nil or values.has({ "form", "url" }, params.mode),
      "form or url",
      "mode",
      params.mode
    )
  end,
}

requirement "elicitation:request:flat-form" {
  level = "MUST",
  role = "server",
  since = "2025-06-18",
  statements = { PAGE .. "form-mode-elicitation-requests/1" },
  summary = "A form's requestedSchema is an object whose fields are strings, numbers, booleans or choices.",
  reading = "Keywords beyond those listed, such as pattern, are let through. Multiple choice begins in 2025-11-25.",
  trigger = ASKS,
  parts = { inputs.ELICITATION },
  on_part = function(check, params, message)
    if (params.mode or "form") ~= "form" then
      return
    end
    local schema = params.requestedSchema
    local is_form = values.get(schema, "type") == "object" and values.is_object(schema.properties)
    check:value(is_form, "an object schema with properties", "requestedSchema", schema)
    for _, name in ipairs(values.keys(forms.fields(schema))) do
      local field = schema.properties[name]
      local is_known = forms.kind_of(field)
        and (field.type ~= "array" or protocol.revision(message.revision).elicitation_modes)
      check:value(is_known, "a primitive field or a choice", "the field " .. values.show(name), field)
    end
  end,
}

requirement "elicitation:request:fields-intact" {
  level = "MUST",
  role = "server",
  since = "2025-11-25",
  through = "2025-11-25",
  page = "client/elicitation#requested-schema",
  summary = "A form reaches the client with its defaults, and with each style of choice.",
  reading = "No form need have either. The fixtures for them do, so those are judged.",
}

requirement "elicitation:request:url-members" {
  level = "MUST",
  role = "server",
  since = "2025-11-25",
  statements = { PAGE .. "url-mode-elicitation-requests/1" },
  summary = "An elicitation in URL mode has a message and a url, and in 2025-11-25 an elicitationId.",
  trigger = VISITS,
  parts = { "Visit" },
  on_part = function(check, params, message)
    if params.mode ~= "url" then
      return
    end
    for _, member in ipairs({
      "message",
      "url",
      not protocol.is_modern(message.revision) and "elicitationId" or nil,
    }) do
      check:value(type(params[member]) == "string", "a string", member, params[member])
    end
  end,
}

---@param url string
---@return boolean
local function is_url(url)
  local scheme, rest = url:match("^(%a[%w+.-]*):(.+)")
  if not scheme or url:find("[%c ]") then
    return false
  end
  return not scheme:lower():find("^https?$") or rest:find("^//[^/?#:]") ~= nil
end

requirement "elicitation:request:valid-url" {
  level = "MUST",
  role = "server",
  since = "2025-11-25",
  statements = { PAGE .. "url-mode-elicitation-requests/2" },
  summary = "An elicitation's url is absolute, has no space or control character, and on the web has a host.",
  trigger = VISITS,
  parts = { "Visit" },
  on_part = function(check, params)
    if type(params.url) == "string" then
      check:value(is_url(params.url), "a URL", "url", params.url)
    end
  end,
}

requirement "elicitation:request:declared-mode" {
  level = "MUST",
  role = "server",
  since = "2025-11-25",
  statements = { PAGE .. "capabilities/3" },
  summary = "The server elicits only in a mode that the client declared. An empty capability declares forms.",
  trigger = ASKS,
  parts = { inputs.ELICITATION },
  on_part = function(check, params, message)
    local declared, mode = input_messages.declared(check, message), params.mode or "form"
    if declared and values.has({ "form", "url" }, mode) then
      local expected = "a mode of the capability " .. values.show(declared.elicitation)
      check:value(support.has_mode(declared, mode), expected, "mode", mode)
    end
  end,
}

requirement "elicitation:answer:refusal-handled" {
  level = "MUST",
  role = "server",
  since = "2026-07-28",
  statements = { "client/elicitation#error-handling/2", "client/elicitation#error-handling/1" },
  summary = "A retry that declines or cancels is answered, and the server goes on serving.",
  reading = "Any result, any error and asking again all count as handling it, but not -32602 for just one of the two.",
}

requirement "elicitation:answer:server-validates" {
  level = "SHOULD",
  role = "server",
  since = "2025-06-18",
  statements = { PAGE .. "form-mode-security/3" },
  summary = "Form data is not used if it has the wrong type, is none of the choices, or lacks a required field.",
  reading = "It counts as used if a fixture that repeats its answers repeats it in a result that is no error. "
    .. "If the server refuses a wrong type, any such result counts, unless it is that of a declined form.",
}

requirement "elicitation:answer:bound-to-session" {
  level = "MUST",
  role = "server",
  since = "2025-11-25",
  through = "2025-11-25",
  transport = "http",
  statements = { "client/elicitation#security-considerations/1" },
  summary = "An answer from another session does not settle an elicitation.",
  partial = "The binding to a user.",
}

requirement "elicitation:answer:bound-to-user" {
  level = "MUST",
  role = "server",
  since = "2026-07-28",
  statements = { "client/elicitation#security-considerations/1" },
  summary = "An elicitation is bound to the client and the user that it was made for.",
  unchecked = "Without sessions only a state can hold the binding, and mrtr:state:bound-to-request tries that.",
}

requirement "elicitation:complete:issued-id" {
  level = "MUST",
  role = "server",
  since = "2025-11-25",
  through = "2025-11-25",
  statements = { "client/elicitation#completion-notifications-for-url-mode-elicitation/2" },
  summary = "A notice of completion has the elicitationId of an elicitation that was made.",
  trigger = VISITS,
  parts = { "Visit" },
  on_part = function(check, params)
    check.state[params.elicitationId or json.null] = true
  end,
  on_notification = function(check, message)
    if message.method == inputs.COMPLETED then
      local id = message.params.elicitationId
      local may_be_issued = check.state[id] or message.channel.conversation.is_partial
      check:value(type(id) == "string" and may_be_issued, "the id of an elicitation", "elicitationId", id)
    end
  end,
}

requirement "elicitation:complete:initiator-only" {
  level = "MUST",
  role = "server",
  since = "2025-11-25",
  through = "2025-11-25",
  transport = "http",
  statements = { "client/elicitation#completion-notifications-for-url-mode-elicitation/1" },
  summary = "A notice of completion goes only to the client that was asked.",
}

requirement "elicitation:required:error-32042" {
  level = "MUST",
  role = "server",
  since = "2025-11-25",
  through = "2025-11-25",
  statements = {
    "client/elicitation#error-handling/1",
    "client/elicitation#url-elicitation-required-error/1",
  },
  summary = "Error -32042 is given when a request awaits a visit to a URL, and for no other failure.",
}

requirement "elicitation:required:lists-elicitations" {
  level = "MUST",
  role = "server",
  since = "2025-11-25",
  through = "2025-11-25",
  statements = {
    "client/elicitation#url-elicitation-required-error/2",
    "client/elicitation#url-elicitation-required-error/3",
  },
  summary = "Error -32042 lists the elicitations that it awaits, each in URL mode and with an elicitationId.",
  trigger = "an error -32042, as the fixture test_elicitation_url_required gives",
  on_error = function(check, response)
    if values.get(response.error, "code") == inputs.URL_REQUIRED then
      local listed = required_by(response)
      check:value(listed[1], "a list of elicitations", "data", response.error.data)
      for _, params in ipairs(listed) do
        local id = values.get(params, "elicitationId")
        check
          :equal(values.get(params, "mode"), "url", "mode")
          :value(type(id) == "string", "a string", "elicitationId", id)
      end
    end
  end,
}
