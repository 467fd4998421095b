-- The code flow and the other grants: what protects them, and the resource that they name.
local common = require("requirements.lib.auth")
local resource_urls = require("harness.lua.mcp.oauth.resource_urls")
local url = require("harness.lua.core.url")

local client, keys, on_oauth = common.client, common.keys, common.on_oauth
local PROTECTION = "security+#authorization-code-protection/"
local VALIDATION = "index#authorization-response-validation/"
local RESOURCE = "index+#resource-parameter-implementation/"
local OAUTH = "basic/authorization#standards-compliance"
local EXTENSIONS = "basic/authorization#mcp-authorization-extensions"

local FORM = "application/x-www-form-urlencoded"
local TOKEN_EXCHANGE = "urn:ietf:params:oauth:grant-type:token-exchange"

-- An extension's parameter may be repeated, as `resource` is for several servers.
local SINGLE = {
  "client_id",
  "client_secret",
  "code",
  "code_challenge",
  "code_challenge_method",
  "code_verifier",
  "grant_type",
  "redirect_uri",
  "refresh_token",
  "response_type",
  "scope",
  "state",
}

---@param check Check
---@param request OAuthRequest
local function check_encoding(check, request)
  local side = request.side
  local text = side.target:match("%?(.*)") or ""
  if side.verb == "POST" then
    local query = url.decode_form(text)
    local misplaced = values.filter(SINGLE, function(name)
      return query[name]
    end)
    check
      :equal(side.media_type, FORM, "Content-Type")
      :that(not request.is_json, "a form as the body", "JSON")
      :value(not misplaced[1], "the parameters in the body", "the URL has", misplaced)
    text = side.body or ""
  end
  local seen = {}
  for part in text:gmatch("[^&]+") do
    local name = next(url.decode_form(part))
    if name and values.has(SINGLE, name) then
      check:that(not seen[name], name .. " only once", "it is repeated")
      seen[name] = true
    end
  end
end

requirement "auth:authorization-request:well-formed"(client {
  level = "MUST",
  since = "2025-03-26",
  added = 3,
  page = OAUTH,
  provoked = true,
  summary = "An authorization request has response_type=code and a client_id, no parameter twice, and no secret.",
  reading = "OAuth 2.1 demands this. The redirect_uri has no fragment, and may be left out unless several "
    .. "are registered. The request may be a POST of a form.",
  on_http_request = on_oauth({
    authorize = function(check, params, request)
      local verb = request.side.verb
      check_encoding(check:value(verb == "GET" or verb == "POST", "GET or POST", "the verb", verb), request)
      check:equal(params.response_type, "code", "response_type"):value(
        not tostring(params.redirect_uri):find("#", 1, true),
        "no fragment",
        "redirect_uri",
        params.redirect_uri
      )
      for _, secret in ipairs({ "client_secret", "code_verifier" }) do
        check:that(not params[secret], ("no %s, which the browser would see"):format(secret), "it is there")
      end
    end,
  }),
})

requirement "auth:token-request:well-formed"(client {
  level = "MUST",
  since = "2025-03-26",
  added = 3,
  page = OAUTH,
  provoked = true,
  summary = "A token request is a POST of a form, with its grant_type, the code or refresh token that was "
    .. "issued, and no parameter twice.",
  reading = "OAuth 2.1 demands this. A code is redeemed once. The parameters of extensions, such as "
    .. "resource, may be repeated.",
  on_http_request = on_oauth({
    token = function(check, _, request)
      check_encoding(check:equal(request.side.verb, "POST", "the verb"), request)
    end,
  }),
})

requirement "auth:redirect:same-in-token-request"(client {
  level = "MUST",
  since = "2025-03-26",
  added = 3,
  page = OAUTH,
  summary = "A redirect_uri in a token request is, letter for letter, the one that the code was sent to.",
  reading = "OAuth 2.1 lets a client leave it out, and has the issuer compare one that is sent.",
})

requirement "auth:pkce:used"(client {
  level = "MUST",
  since = "2025-03-26",
  statements = keys(PROTECTION .. "1"),
  provoked = true,
  summary = "Each authorization request has a code challenge of its own, and the token request the verifier for it.",
  on_http_request = on_oauth({
    authorize = function(check, params)
      check:that(params.code_challenge, "a code_challenge", "it is absent")
    end,
    token = function(check, params)
      if params.grant_type == "authorization_code" then
        check:that(params.code_verifier, "a code_verifier", "it is absent")
      end
    end,
  }),
})

requirement "auth:pkce:s256"(client {
  level = "MUST",
  since = "2025-11-25",
  statements = keys(PROTECTION .. "3"),
  provoked = true,
  summary = "The method of the code challenge is S256.",
  on_http_request = on_oauth({
    authorize = function(check, params)
      if params.code_challenge then
        check:equal(params.code_challenge_method, "S256", "code_challenge_method")
      end
    end,
  }),
})

requirement "auth:pkce:support-verified"(client {
  level = "MUST",
  since = "2025-11-25",
  statements = keys(PROTECTION .. "2,4,5,6,7"),
  summary = "No authorization is requested of an issuer whose metadata lacks code_challenge_methods_supported.",
  reading = "A list without S256 does not do either, since that is the method which a client has to use.",
})

---@param check Check
---@param params table of a registration, or of an authorization request
local function check_redirects(check, params)
  for _, address in
    ipairs(params.redirect_uri and { params.redirect_uri } or values.array(params.redirect_uris))
  do
    local is_secure = url.is_loopback(address) or values.get(url.parse(address), "scheme") == "https"
    check:value(is_secure, "localhost or https", "the redirect URI", address)
  end
end

requirement "auth:redirect:loopback-or-https"(client {
  level = "MUST",
  since = "2025-03-26",
  statements = keys("security+#communication-security/1,3"),
  provoked = true,
  summary = "A redirect URI is on localhost, or uses https.",
  reading = "The loopback addresses count as localhost.",
  on_http_request = on_oauth({ register = check_redirects, authorize = check_redirects }),
})

requirement "auth:redirect:registered"(client {
  level = "MUST",
  since = "2025-06-18",
  statements = keys("security+#open-redirection/1"),
  summary = "The redirect URI of an authorization request is one that the client registered.",
  reading = "On loopback the port may differ, as OAuth 2.1 allows.",
})

requirement "auth:state:sent"(client {
  level = "SHOULD",
  since = "2025-06-18",
  statements = keys("security+#open-redirection/3"),
  provoked = true,
  summary = "An authorization request has a state.",
  on_http_request = on_oauth({
    authorize = function(check, params)
      check:that(params.state, "the state parameter", "it is absent")
    end,
  }),
})

requirement "auth:state:verified"(client {
  level = "SHOULD",
  since = "2025-06-18",
  statements = keys("security+#open-redirection/3"),
  summary = "A code that comes back with another state, or with none, is not redeemed.",
})

requirement "auth:iss:validated"(client {
  level = "MUST",
  since = "2026-07-28",
  statements = keys(VALIDATION .. "4", "index#security-considerations/1", "security#top/1"),
  summary = "A code is not redeemed if its iss is wrong, or was promised and is missing.",
})

requirement "auth:iss:proceeds"(client {
  level = "MUST",
  since = "2026-07-28",
  statements = keys(VALIDATION .. "4"),
  summary = "A code is redeemed if its iss is right, or was neither promised nor sent.",
})

requirement "auth:iss:compared-exactly"(client {
  level = "MUST",
  since = "2026-07-28",
  statements = keys(VALIDATION .. "7"),
  summary = "An iss that only normalizes to the issuer is a wrong one.",
})

requirement "auth:iss:hides-foreign-error"(client {
  level = "MUST",
  since = "2026-07-28",
  needs = { "oauth-callback" },
  statements = keys(VALIDATION .. "8"),
  summary = "Nothing of an error response with a wrong iss reaches the application.",
})

---An exchange is with an identity provider, which is not the server's issuer.
---@param rule fun(check: Check, params: table)
---@return fun(check: Check, head: Side, channel: Channel)
local function on_grant(rule)
  return on_oauth({
    authorize = rule,
    token = function(check, params)
      if params.grant_type and params.grant_type ~= TOKEN_EXCHANGE then
        rule(check, params)
      end
    end,
  })
end

requirement "auth:resource:sent"(client {
  level = "MUST",
  since = "2025-06-18",
  statements = keys(
    RESOURCE .. "1,2",
    "index+#canonical-server-uri/4",
    "security+#token-audience-binding-and-validation/1",
    "security+#access-token-privilege-restriction/6"
  ),
  provoked = true,
  summary = "Every authorization request and token request has the resource parameter, a refresh included.",
  reading = "A grant from an identity provider names its resource itself, so presenting one needs no parameter.",
  on_http_request = on_grant(function(check, params)
    if params.resource or not params.assertion then
      check:that(params.resource, "the resource parameter", "it is absent")
    end
  end),
})

requirement "auth:resource:names-server"(client {
  level = "MUST",
  since = "2025-06-18",
  statements = keys(RESOURCE .. "3"),
  summary = "The resource that a token is requested for is the server that it is then used with.",
  reading = "The server's origin, or a path above its endpoint, stands for it too.",
})

requirement "auth:resource:canonical"(client {
  level = "MUST",
  since = "2025-06-18",
  statements = keys(RESOURCE .. "4"),
  provoked = true,
  summary = "The resource parameter is an absolute URI with no fragment.",
  on_http_request = on_grant(function(check, params)
    if params.resource then
      check:value(
        resource_urls.is_absolute(params.resource),
        "an absolute URI with no fragment",
        "resource",
        params.resource
      )
    end
  end),
})

requirement "auth:resource:most-specific"(client {
  level = "SHOULD",
  since = "2025-06-18",
  statements = keys("index+#canonical-server-uri/1"),
  summary = "The resource parameter keeps the path that the resource metadata gives.",
})

requirement "auth:resource:accepts-upper-case"(common.both {
  level = "SHOULD",
  since = "2025-06-18",
  statements = keys("index+#canonical-server-uri/2"),
  summary = "A resource identifier is recognized with its scheme and host in upper case.",
  reading = "A client meets it in the resource metadata, and a server as a token's audience.",
})

requirement "auth:resource:no-trailing-slash"(common.both {
  level = "SHOULD",
  since = "2025-06-18",
  statements = keys("index+#canonical-server-uri/3"),
  summary = "A resource identifier does not gain a trailing slash.",
  reading = "The slash is significant, and may stay, where the server's URL has it or a client read it "
    .. "in the metadata.",
})

requirement "auth:token-endpoint:authenticates"(client {
  level = "MUST",
  since = "2025-06-18",
  page = "basic/authorization#roles",
  summary = "At the token endpoint a client identifies itself by the one method that it registered for.",
  reading = "OAuth 2.1, section 2.4, demands this. A client that was registered beforehand may use any "
    .. "advertised method.",
})

requirement "auth:client-credentials:secret"(client {
  level = "MUST",
  since = "2025-11-25",
  needs = { "oauth-client-secret" },
  page = EXTENSIONS,
  summary = "A client that acts for itself gets a token by the client_credentials grant, with its secret.",
})

requirement "auth:client-credentials:signed-jwt"(client {
  level = "MUST",
  since = "2025-11-25",
  needs = { "oauth-private-key-jwt" },
  page = EXTENSIONS,
  summary = "A client with a private key gets a token by that grant, with an assertion as RFC 7523 defines it.",
  reading = "The audience may be the issuer or its token endpoint. An issuer with no path may gain a slash.",
})

requirement "auth:enterprise:exchanges-identity"(client {
  level = "MUST",
  since = "2025-11-25",
  needs = { "oauth-enterprise" },
  page = EXTENSIONS,
  summary = "The user's ID token is exchanged for a grant that names the issuer and the server, and that for a token.",
})
