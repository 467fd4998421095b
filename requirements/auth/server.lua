-- A protected server: its challenge, its metadata, and the tokens that it takes.
local challenge = require("harness.lua.mcp.oauth.challenge")
local common = require("requirements.lib.auth")
local confined = require("harness.lua.core.confined")

local server, keys = common.server, common.keys
local FINDING = "#protected-resource-metadata-discovery-requirements/"
local HANDLING = "index+#token-handling/"
local PRIVILEGE = "#access-token-privilege-restriction/"
local INSUFFICIENT = "#runtime-insufficient-scope-errors/"

---A prober's requests are set aside, so that the rules of the protocol leave them alone.
---@param channel Channel
---@return boolean
local function is_to_endpoint(channel)
  return not channel.is_aside or values.get(json.decode(channel.client.body or ""), "jsonrpc") ~= nil
end

---@param channel Channel
---@return boolean
local function is_refused(channel)
  return channel.server.status == 401 or channel.server.status == 403
end

---Makes an `on_http_exchange` of a rule about the Bearer challenge of a refusal. A refused client of another
---program may have asked for a revision that the server lacks, so what only some demand needs `is_dated`.
---@param rule fun(check: Check, parameters: table<string, string>, channel: Channel)
---@param is_dated? boolean
---@return fun(check: Check, channel: Channel)
local function on_challenge(rule, is_dated)
  return confined.to(is_refused, function(check, channel)
    local conversation = channel.conversation
    local parameters = challenge.parse(channel.server.headers["www-authenticate"])
    local is_settled = conversation.default_revision or next(conversation.declared.server)
    if parameters and is_to_endpoint(channel) and (is_settled or not is_dated) then
      rule(check, parameters, channel)
    end
  end)
end

---@param name string
---@return fun(check: Check, channel: Channel) rule that the challenge to a request without a token has that parameter
local function names(name)
  return on_challenge(function(check, parameters, channel)
    if channel.server.status == 401 and not channel.client.headers.authorization then
      check:value(
        (parameters[name] or ""):find("%S"),
        name,
        "WWW-Authenticate",
        channel.server.headers["www-authenticate"]
      )
    end
  end, true)
end

local FOLLOWS = keys("index+#protocol-requirements/1")
table.insert(FOLLOWS, "*/basic/index#auth/1")

requirement "auth:framework:followed"(server {
  level = "SHOULD",
  since = "2025-03-26",
  needs = { "protected" },
  statements = FOLLOWS,
  summary = "A server that demands credentials does so with OAuth: it has a Bearer challenge, or resource metadata.",
  reading = "A server with a scheme of its own is held to none of the other authorization requirements.",
})

requirement "auth:metadata:discoverable"(server {
  level = "MUST",
  since = "2025-06-18",
  statements = keys("discovery+" .. FINDING .. "1"),
  summary = "Resource metadata is at the address that the challenge gives, or without one at a well-known address.",
})

requirement "auth:metadata:named-in-challenge"(server {
  level = "MUST",
  since = "2025-06-18",
  through = "2025-06-18",
  page = "basic/authorization#authorization-server-location",
  provoked = true,
  summary = "The challenge of a 401 gives the address of the resource metadata.",
  on_http_exchange = names("resource_metadata"),
})

requirement "auth:metadata:well-formed"(server {
  level = "MUST",
  since = "2025-06-18",
  statements = keys("discovery+#authorization-server-location/1", "index+#overview/3"),
  summary = "The resource metadata is a JSON object as RFC 9728 defines it, and its resource is this server.",
  reading = "The resource may be the origin or a path above the endpoint, and one name of loopback may "
    .. "stand for another.",
})

requirement "auth:metadata:names-issuer"(server {
  level = "MUST",
  since = "2025-06-18",
  statements = keys("discovery+#authorization-server-location/2"),
  summary = "The resource metadata lists at least one authorization server, by its issuer identifier.",
})

requirement "auth:metadata:at-base-url"(server {
  level = "SHOULD",
  since = "2025-03-26",
  through = "2025-03-26",
  page = "basic/authorization#server-metadata-discovery",
  summary = "The authorization server's metadata is at the root of the MCP server's own origin.",
})

requirement "auth:metadata:no-offline-access"(server {
  level = "SHOULD",
  since = "2026-07-28",
  statements = keys("index#refresh-tokens/4"),
  provoked = true,
  summary = "Neither a challenge nor scopes_supported has offline_access.",
  on_http_exchange = on_challenge(function(check, parameters)
    local is_named = (" %s "):format(parameters.scope):find(" offline_access ", 1, true)
    check:value(not is_named, "no offline_access", "scope", parameters.scope)
  end, true),
})

requirement "auth:challenge:names-scope"(server {
  level = "SHOULD",
  since = "2025-11-25",
  statements = keys("index#scope-selection-strategy/1", "legacy" .. FINDING .. "4"),
  provoked = true,
  summary = "The challenge of a 401 says which scopes are needed.",
  on_http_exchange = names("scope"),
})

requirement "auth:challenge:on-refusal"(server {
  level = "MUST",
  since = "2025-03-26",
  statements = keys(HANDLING .. "3"),
  provoked = true,
  summary = "A request with no token, or with an invalid one, is refused with a Bearer challenge.",
  reading = "The challenge need not have an error code. If it has one for an invalid token, that is invalid_token.",
  -- Only a server that has been seen to use OAuth is held to it.
  on_http_exchange = function(check, channel)
    local asked, header = channel.client.headers, channel.server.headers["www-authenticate"]
    local parameters, host = challenge.parse(header), asked.host or ""
    if channel.server.status ~= 401 or not is_to_endpoint(channel) then
      return
    end
    check.state[host] = check.state[host] or parameters ~= nil
    local token, code = challenge.token_in(asked.authorization), values.get(parameters, "error")
    if check.state[host] and (token or not asked.authorization) then
      check:value(parameters, "a Bearer challenge", "WWW-Authenticate", header)
    end
    if token and code and code ~= "insufficient_scope" then
      check:equal(code, "invalid_token", "error")
    end
  end,
})

requirement "auth:status:fits-cause"(server {
  level = "MUST",
  since = "2025-03-26",
  statements = keys("index+#error-handling/1"),
  provoked = true,
  summary = "A missing token gets status 401, too small a scope 403, and a malformed Authorization header 400.",
  reading = "A malformed header may also be taken for a missing or invalid token.",
  on_http_exchange = on_challenge(function(check, parameters, channel)
    local has_credentials = channel.client.headers.authorization ~= nil
    if parameters.error == "insufficient_scope" and has_credentials then
      check:equal(channel.server.status, 403, "HTTP status")
    end
  end),
})

requirement "auth:status:invalid-token-401"(server {
  level = "MUST",
  since = "2025-03-26",
  statements = keys(HANDLING .. "4"),
  provoked = true,
  summary = "An invalid or expired token gets status 401.",
  on_http_exchange = on_challenge(function(check, parameters, channel)
    if parameters.error == "invalid_token" then
      check:equal(channel.server.status, 401, "HTTP status")
    end
  end),
})

requirement "auth:validation:refuses-made-up"(server {
  level = "MUST",
  since = "2025-03-26",
  statements = keys(HANDLING .. "1", "security+" .. PRIVILEGE .. "1,2"),
  summary = "What is refused without a token is refused with a made-up one.",
})

requirement "auth:validation:every-request"(server {
  level = "MUST",
  since = "2025-03-26",
  through = "2025-11-25",
  statements = keys("legacy" .. PRIVILEGE .. "1"),
  summary = "A session's id does not stand in for the token, in a POST, a GET or a DELETE.",
})

requirement "auth:validation:every-method"(server {
  added = 3,
  level = "POLICY",
  profile = "robustness",
  by_default = 3,
  since = "2025-03-26",
  page = "basic/authorization#token-handling",
  summary = "A server that refuses the first request of a conversation without a token refuses every other kind too.",
  reading = "A server that lets anyone connect may choose what it guards.",
})

requirement "auth:validation:signature"(server {
  level = "MUST",
  since = "2025-03-26",
  statements = keys(HANDLING .. "1"),
  summary = "A token that its issuer did not sign is refused: one that is unsigned, altered, or signed by another key.",
})

requirement "auth:validation:lifetime"(server {
  level = "MUST",
  since = "2025-03-26",
  statements = keys(HANDLING .. "1"),
  summary = "A token is refused once it has expired, and before its nbf.",
  reading = "It is 12 minutes or more outside its time, and RFC 7519 allows a few for clock skew.",
})

requirement "auth:validation:issuer"(server {
  level = "MUST",
  since = "2025-03-26",
  statements = keys(HANDLING .. "1"),
  summary = "A token that names another issuer, or none, is refused, even if the same key signed it.",
})

requirement "auth:validation:audience"(server {
  level = "MUST",
  since = "2025-06-18",
  statements = keys(
    HANDLING .. "2,6,7",
    "security+#token-audience-binding-and-validation/2",
    "security+" .. PRIVILEGE .. "3,4"
  ),
  summary = "A token for another audience, or for none, is refused.",
})

requirement "auth:validation:ignores-query"(server {
  level = "MUST",
  since = "2025-03-26",
  statements = keys("index+#token-requirements/1"),
  summary = "A token in the URL's query does not authorize a request.",
  reading = "OAuth 2.1, section 5.1, has resource servers ignore it.",
})

requirement "auth:validation:no-passthrough"(server {
  level = "MUST",
  since = "2025-06-18",
  statements = keys("security+" .. PRIVILEGE .. "5"),
  summary = "A request that the server makes upstream does not carry the client's token.",
})

requirement "auth:scope:insufficient-403"(server {
  level = "SHOULD",
  since = "2025-11-25",
  statements = keys("index+" .. INSUFFICIENT .. "1"),
  provoked = true,
  summary = "Too small a scope gets 403 and a Bearer challenge with insufficient_scope, scope and resource_metadata.",
  on_http_exchange = on_challenge(function(check, parameters)
    if parameters.error == "insufficient_scope" then
      check
        :that(parameters.scope, "scope in the challenge", "it is absent")
        :that(parameters.resource_metadata, "resource_metadata in the challenge", "it is absent")
    end
  end, true),
})

requirement "auth:scope:challenge-suffices"(server {
  level = "SHOULD",
  since = "2025-11-25",
  statements = keys("index+" .. INSUFFICIENT .. "2", "index" .. INSUFFICIENT .. "3"),
  summary = "One challenge names all the scopes that the operation lacks, so a token with those is enough.",
})

requirement "auth:scope:hierarchy"(server {
  level = "MUST",
  since = "2026-07-28",
  statements = keys("index#step-up-authorization-flow/5"),
  summary = "A scope that implies a narrower one is enough where the narrower one is needed.",
})

requirement "auth:scope:compared-whole"(server {
  added = 3,
  level = "MUST",
  since = "2025-03-26",
  page = "basic/authorization#token-handling",
  summary = "What is refused for its scope is also refused to a token with no scope, with scopes that only "
    .. "resemble those needed, or with one of two.",
  reading = "OAuth 2.1 has a server check a token's scope, which is a list of case-sensitive strings. Only of "
    .. "test_scoped_tool is it known that it needs two.",
})

requirement "auth:scope:enforced"(server {
  level = "POLICY",
  profile = "robustness",
  since = "2025-11-25",
  page = "basic/authorization#scope-challenge-handling",
  summary = "A request whose 401 names scopes is not served to a token that has none of them.",
})
