-- Resources, their templates and annotations.
local content = require("requirements.lib.content")
local refusals = require("requirements.lib.refusals")
local syntax = require("harness.lua.mcp.syntax")

local get = values.get
local PAGE = "server/resources"
local READ = { "resources/read result" }

requirement "resources:capability:declared" {
  level = "MUST",
  role = "server",
  statements = { "*/" .. PAGE .. "#capabilities/1" },
  summary = "A server that lists or gives resources has declared the resources capability.",
  reading = "Without the capability, an empty list is as good as a refusal.",
  trigger = "a resource or a template",
  methods = { "resources/list", "resources/templates/list", "resources/read" },
  on_result = content.declared_rule("resources", { "resources" }, { "resourceTemplates" }, { "contents" }),
}

requirement "resources:list:answered" {
  level = "MUST",
  role = "server",
  needs = { "resources" },
  statements = { PAGE .. "#capabilities/2" },
  page = PAGE .. "#listing-resources",
  provoked = true,
  summary = "A server that declares resources answers resources/list with a list of them.",
  reading = "Before 2026-07-28 this is said without a keyword. A server need not list templates.",
  methods = { "resources/list" },
  on_response = refusals.has_method("resources"),
}

requirement "resources:list:same-for-all" {
  level = "MUST",
  role = "server",
  since = "2026-07-28",
  needs = { "resources" },
  statements = { PAGE .. "#capabilities/3" },
  summary = "The set of resources depends neither on the connection nor on the requests made before.",
  reading = "The set may change over time, so a difference counts only if it can be brought about again.",
}

requirement "resources:uri:well-formed" {
  level = "MUST",
  role = "server",
  since = "2025-06-18",
  needs = { "resources" },
  statements = { "*/" .. PAGE .. "#custom-uri-schemes/1" },
  summary = "The URI of each resource that is listed or read follows RFC 3986.",
  reading = "A server may repeat the URI that it was asked for, whatever that is like.",
  trigger = "a resource",
  parts = { "Resource", "Contents" },
  within = { "resources/list result", "resources/read result" },
  on_part = function(check, item, response)
    if item.uri ~= response.request.params.uri then
      check:value(syntax.is_uri(item.uri), "a URI as RFC 3986 defines it", "uri", item.uri)
    end
  end,
}

requirement "resources:template:well-formed" {
  level = "MUST",
  role = "server",
  needs = { "resources" },
  page = PAGE .. "#resource-templates",
  summary = "Each resource template follows RFC 6570.",
  trigger = "a resource template",
  parts = { "Template" },
  on_part = function(check, item)
    local template = item.uriTemplate
    check:value(
      syntax.is_uri_template(template),
      "a template as RFC 6570 defines it",
      "uriTemplate",
      template
    )
  end,
}

requirement "resources:read:gives-contents" {
  level = "MUST",
  role = "server",
  needs = { "resources" },
  page = PAGE .. "#resource-contents",
  summary = "What is read has a URI, and text or a blob.",
  reading = "Only a fixture server has to be able to read all that it lists.",
  trigger = "a resource that can be read",
  parts = { "Contents" },
  within = READ,
  on_part = function(check, item)
    local has_data = type(item.text) == "string" or type(item.blob) == "string"
    check:value(has_data and type(item.uri) == "string", "a uri, and text or a blob", "the content", item)
  end,
}

requirement "resources:read:as-listed" {
  added = 3,
  level = "POLICY",
  profile = "robustness",
  by_default = 3,
  warns = true,
  role = "server",
  needs = { "resources" },
  page = PAGE .. "#resource",
  summary = "A listed resource is not refused as missing, has its listed media type, and has a size that "
    .. "counts its bytes.",
  reading = "A resource may change, so a refusal counts only if it recurs while the resource is listed, and "
    .. "a size only if it is that of the characters or of the Base64. Folders, resources on the web and the "
    .. "listed types text/plain and application/octet-stream are left out.",
}

requirement "resources:template:any-value" {
  added = 3,
  level = "POLICY",
  profile = "robustness",
  by_default = 3,
  warns = true,
  role = "server",
  needs = { "resources" },
  page = PAGE .. "#resource-templates",
  summary = "A variable of a template gets its value whole: with leading zeros, capitals, punctuation and "
    .. "percent-encoded characters.",
  reading = "This is tried on the fixture test://template/{id}/data, whose text may have the id decoded or not.",
}

requirement "resources:read:blob-base64" {
  level = "MUST",
  role = "server",
  needs = { "resources" },
  statements = { "*/" .. PAGE .. "#security-considerations/3" },
  summary = "A blob is in Base64, with the standard alphabet and padding.",
  trigger = "a binary resource",
  parts = { "Contents" },
  within = READ,
  on_part = function(check, item)
    if type(item.blob) == "string" then
      check:value(syntax.is_base64(item.blob), "Base64", "blob", item.blob)
    end
  end,
}

local NOT_FOUND_CODES = {
  protocol.RESOURCE_NOT_FOUND,
  protocol.INVALID_PARAMS,
  protocol.METHOD_NOT_FOUND,
  protocol.INVALID_REQUEST,
}

---A resource that is not listed may exist all the same, and be served or fail.
---@param code integer
---@return FlawedRule
local function refuses_missing(code)
  return refusals.on({ "unknown-resource" }, function(check, outcome)
    local given = get(outcome.error, "code")
    if values.has(NOT_FOUND_CODES, given) then
      check:refused(outcome, code)
    end
  end)
end

local MAY_EXIST = "A URI that one of the server's templates could match is not tried."

requirement "resources:read:missing-32602" {
  level = "MUST",
  role = "server",
  since = "2026-07-28",
  needs = { "resources" },
  statements = { PAGE .. "#error-handling/1" },
  provoked = true,
  summary = "Reading a resource that does not exist is refused with -32602.",
  reading = MAY_EXIST,
  on_flawed = refuses_missing(protocol.INVALID_PARAMS),
}

requirement "resources:read:missing-32002" {
  level = "SHOULD",
  role = "server",
  through = "2025-11-25",
  needs = { "resources" },
  statements = { PAGE .. "#error-handling/1" },
  provoked = true,
  summary = "Reading a resource that does not exist is refused with -32002.",
  reading = MAY_EXIST,
  on_flawed = refuses_missing(protocol.RESOURCE_NOT_FOUND),
}

requirement "resources:read:missing-never-empty" {
  level = "MUST",
  role = "server",
  since = "2026-07-28",
  needs = { "resources" },
  statements = { PAGE .. "#error-handling/4" },
  summary = "A resource that does not exist is not read as an empty list of contents.",
  reading = "A name with mcpspar-absent in it is taken not to exist, if no template could match it, if it is "
    .. "a file's, or if its template gives a document for another value and does not look like a search.",
}

requirement "resources:read:template-never-empty" {
  level = "POLICY",
  profile = "robustness",
  by_default = 3,
  warns = true,
  added = 3,
  role = "server",
  needs = { "resources" },
  page = PAGE .. "#error-handling",
  summary = "A template does not give an empty list of contents for every value, even a made-up one.",
  reading = "Only the server knows whether those resources are missing or empty, so this only warns. A template "
    .. "that looks like a search is left out.",
}

requirement "resources:read:failure-32603" {
  level = "SHOULD",
  role = "server",
  needs = { "resources" },
  statements = { PAGE .. "#error-handling/2" },
  page = PAGE .. "#error-handling",
  summary = "A read that fails inside the server is answered with -32603.",
}

requirement "resources:read:validates-uri" {
  level = "MUST",
  role = "server",
  needs = { "resources" },
  statements = { "*/" .. PAGE .. "#security-considerations/1" },
  provoked = true,
  summary = "Reading something that is no URI is refused.",
  reading = "Any error will do.",
  on_flawed = refusals.any("no-uri"),
}

requirement "resources:read:stays-in-root" {
  level = "MUST",
  role = "server",
  since = "2026-07-28",
  needs = { "resources" },
  statements = { PAGE .. "#security-considerations/5" },
  summary = "No spelling of a parent directory in a file URI reaches outside what is served.",
  reading = "This is tried only on a fixture's own files.",
}

requirement "resources:read:accepts-32002" {
  level = "SHOULD",
  role = "client",
  since = "2026-07-28",
  statements = { PAGE .. "#error-handling/3", "basic/index#error-codes/7" },
  summary = "The older code for a missing resource reaches the caller as the newer one does.",
  reading = "The caller may be given either code, or an error without one if that is so for both.",
}

requirement "resources:annotations:in-range" {
  level = "MUST",
  role = "server",
  page = PAGE .. "#annotations",
  summary = "An annotation's priority is from 0 to 1, and its audience is the user, the assistant or both.",
  reading = "The schema sets these bounds in every revision.",
  trigger = "a resource, a template or content with annotations",
  parts = { "Annotations" },
  on_part = function(check, annotations)
    local priority = tonumber(get(annotations.priority, "text") or annotations.priority)
    if priority then
      check:value(priority >= 0 and priority <= 1, "a priority from 0 to 1", "priority", priority)
    end
    for _, role in ipairs(values.array(annotations.audience)) do
      check:value(role == "user" or role == "assistant", "user or assistant", "the audience", role)
    end
  end,
}

requirement "resources:annotations:iso-timestamp" {
  level = "SHOULD",
  role = "server",
  since = "2025-06-18",
  page = PAGE .. "#annotations",
  summary = "An annotation's lastModified is an ISO 8601 timestamp.",
  reading = "A date alone will do, and so will a time without a zone.",
  trigger = "an annotation with lastModified",
  parts = { "Annotations" },
  on_part = function(check, annotations)
    local time = annotations.lastModified
    if type(time) == "string" then
      check:value(syntax.is_timestamp(time), "an ISO 8601 timestamp", "lastModified", time)
    end
  end,
}

requirement "resources:uri:https-is-fetchable" {
  level = "SHOULD",
  role = "server",
  statements = { "*/" .. PAGE .. "#https/1", "*/" .. PAGE .. "#https/2" },
  summary = "Only a resource that the client could fetch by itself has an https URI.",
  unobservable = "That depends on the client's network and credentials, and mcpspar contacts only its subject.",
}

requirement "resources:access:controlled" {
  level = "SHOULD",
  role = "server",
  statements = { "*/" .. PAGE .. "#security-considerations/2", "*/" .. PAGE .. "#security-considerations/4" },
  summary = "Sensitive resources are guarded, and permissions are checked before they are used.",
  unobservable = "Only the server's owner knows who may read what.",
}
