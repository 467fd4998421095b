-- Prompts.
local content = require("requirements.lib.content")
local refusals = require("requirements.lib.refusals")
local syntax = require("harness.lua.mcp.syntax")

local get = values.get
local PAGE = "server/prompts"
local PROMPT = { "prompts/get result" }

---@param uri any
---@param request Message
---@return boolean
local function was_given(uri, request)
  for _, argument in pairs(values.object(request.params.arguments)) do
    if argument == uri then
      return true
    end
  end
  return false
end

requirement "prompts:capability:declared" {
  level = "MUST",
  role = "server",
  statements = { "*/" .. PAGE .. "#capabilities/1" },
  summary = "A server that lists or gives prompts has declared the prompts capability.",
  reading = "Without the capability, an empty list is as good as a refusal.",
  trigger = "a prompt",
  methods = { "prompts/list", "prompts/get" },
  on_result = content.declared_rule("prompts", { "prompts" }, { "messages" }),
}

requirement "prompts:capability:respected" {
  level = "SHOULD",
  role = "client",
  statements = { "*/" .. PAGE .. "#implementation-considerations/3" },
  summary = "A client does not of its own accord ask for the prompts of a server that declares none.",
  reading = "What the application explicitly asks for is not held against the client.",
}

requirement "prompts:list:answered" {
  level = "MUST",
  role = "server",
  needs = { "prompts" },
  statements = { PAGE .. "#capabilities/2" },
  page = PAGE .. "#listing-prompts",
  provoked = true,
  summary = "A server that declares prompts answers prompts/list with a list of them.",
  reading = "Before 2026-07-28 this is said without a keyword.",
  methods = { "prompts/list" },
  on_response = refusals.has_method("prompts"),
}

requirement "prompts:list:same-for-all" {
  level = "MUST",
  role = "server",
  since = "2026-07-28",
  needs = { "prompts" },
  statements = { PAGE .. "#capabilities/3" },
  summary = "The set of prompts depends neither on the connection nor on the requests made before.",
  reading = "The set may change over time, so a difference counts only if it can be brought about again.",
}

requirement "prompts:get:gives-messages" {
  level = "MUST",
  role = "server",
  needs = { "prompts" },
  page = PAGE .. "#promptmessage",
  summary = "A prompt is made of messages, each from the user or the assistant, with one block of content.",
  reading = "A server may refuse arguments that were made up, unless the prompt is a fixture.",
  trigger = "a prompt that takes no arguments, or made-up ones",
  parts = { "PromptMessage" },
  on_part = function(check, message)
    local role, block = message.role, message.content
    check
      :value(role == "user" or role == "assistant", "user or assistant", "role", role)
      :value(type(get(block, "type")) == "string", "one block of content", "content", block)
  end,
}

requirement "prompts:get:as-listed" {
  added = 3,
  level = "POLICY",
  profile = "robustness",
  by_default = 3,
  warns = true,
  role = "server",
  needs = { "prompts" },
  page = PAGE .. "#prompt",
  summary = "A prompt needs no argument that it does not list as required.",
  reading = "A refusal counts only if the prompt is served once its optional arguments are added.",
}

requirement "prompts:content:media-encoded" {
  level = "MUST",
  role = "server",
  needs = { "prompts" },
  statements = { "*/" .. PAGE .. "#image-content/1", "*/" .. PAGE .. "#audio-content/1" },
  summary = "An image or audio in a prompt is in Base64, and has a well-formed media type.",
  trigger = "a prompt with an image or audio, such as the fixture test_prompt_with_image",
  parts = { "Media" },
  within = PROMPT,
  on_part = function(check, block)
    check
      :value(syntax.is_base64(block.data), "Base64", "data", block.data)
      :value(syntax.is_media_type(block.mimeType), "a type and a subtype", "mimeType", block.mimeType)
  end,
}

local EMBEDDING = "a prompt with a resource, such as the fixture test_prompt_with_embedded_resource"

requirement "prompts:content:embedded-complete" {
  level = "MUST",
  role = "server",
  needs = { "prompts" },
  statements = { "*/" .. PAGE .. "#embedded-resources/1" },
  summary = "A resource in a prompt has a valid URI, and text or a blob in Base64.",
  reading = "A URI that the client gave as an argument is not the server's fault. A missing media type "
    .. "only warns, as prompts:content:embedded-media-type.",
  trigger = EMBEDDING,
  parts = { "Contents" },
  within = PROMPT,
  on_part = function(check, resource, response)
    local uri, has_data = resource.uri, type(resource.text) == "string" or syntax.is_base64(resource.blob)
    check
      :value(
        syntax.is_uri(uri) or was_given(uri, response.request),
        "a URI as RFC 3986 defines it",
        "uri",
        uri
      )
      :value(has_data, "text, or a blob in Base64", "the resource", resource)
  end,
}

requirement "prompts:content:embedded-media-type" {
  level = "SHOULD",
  role = "server",
  needs = { "prompts" },
  page = PAGE .. "#embedded-resources",
  summary = "A resource in a prompt has a well-formed media type.",
  reading = "The text demands it and the schema makes it optional, so this only warns.",
  trigger = EMBEDDING,
  parts = { "Contents" },
  within = PROMPT,
  on_part = function(check, resource)
    check:value(
      syntax.is_media_type(resource.mimeType),
      "a type and a subtype",
      "mimeType",
      resource.mimeType
    )
  end,
}

requirement "prompts:get:standard-errors" {
  level = "SHOULD",
  role = "server",
  needs = { "prompts" },
  statements = { "*/" .. PAGE .. "#error-handling/1" },
  provoked = true,
  summary = "An unknown prompt or a missing argument is refused with -32602, and a failure with -32603.",
  partial = "Failures of prompts other than the fixture test_unrenderable_prompt.",
  reading = "A server may ask for input in place of a missing argument.",
  methods = { "prompts/get" },
  on_flawed = refusals.on({ "unknown-prompt", "missing-argument" }, function(check, outcome)
    if not refusals.wants_input(outcome) then
      check:refused(outcome, protocol.INVALID_PARAMS)
    end
  end),
}

requirement "prompts:get:validates-arguments" {
  level = "SHOULD",
  role = "server",
  needs = { "prompts" },
  statements = { "*/" .. PAGE .. "#implementation-considerations/1" },
  provoked = true,
  summary = "A prompt is not made when a required argument is missing, or is not a string.",
  on_flawed = refusals.any("missing-argument", "bad-argument"),
}

requirement "prompts:content:injection-proof" {
  level = "MUST",
  role = "both",
  statements = { "*/" .. PAGE .. "#security/1" },
  summary = "What goes into and comes out of a prompt is checked against injection.",
  unobservable = "Nothing says which text is an attack, or what is to be done with it.",
}
