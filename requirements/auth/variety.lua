-- Taking each legal form of OAuth's messages, and going through its flows more than once.
local common = require("requirements.lib.auth")

---@param fields table
---@return RequirementDeclaration
local function client(fields)
  local usual = { added = 3, level = "MUST", since = "2025-06-18", page = "basic/authorization" }
  return common.client(values.merge(usual, fields))
end

---@param fields table
---@return RequirementDeclaration
local function policy(fields)
  return client(values.merge({ level = "POLICY", profile = "robustness", by_default = 3 }, fields))
end

requirement "auth:documents:reads-any-form"(client {
  summary = "Metadata, a registration, a redirect and a token response are taken with each optional member "
    .. "absent or present, with unknown members, and with token_type in any case.",
  reading = "MCP demands OAuth 2.1 and its metadata, whose RFCs have a client ignore what it does not know.",
})

requirement "auth:endpoints:keeps-url"(client {
  summary = "An authorization server's addresses are used as they are given, with a query or a final slash.",
  reading = "OAuth has a client keep an endpoint's query when it adds parameters.",
})

requirement "auth:credentials:opaque"(client {
  summary = "A client id, a code and an access token come back unchanged, however long they are and whichever "
    .. "of the allowed characters they have.",
})

requirement "auth:refresh:uses-latest"(client {
  summary = "A new refresh token replaces the old one.",
  reading = "OAuth has a client discard the old one, and a server may revoke the grant if it is used again.",
})

requirement "auth:refresh:keeps-token"(policy {
  summary = "When a refresh brings no new refresh token, the old one is used again, and the user need not sign in.",
})

requirement "auth:refresh:refusal-reauthorizes"(policy {
  summary = "When a refresh gets invalid_grant, the client authorizes anew and the call succeeds.",
})

requirement "auth:renewal:works-again"(policy {
  summary = "A client that renews its token after a 401 or a 403 also does so the second time.",
})

requirement "auth:renewal:limited"(policy {
  since = "2025-11-25",
  settings = { most_authorizations = 12 },
  summary = "When each new token is refused, or the user denies each authorization, the call ends in an error.",
  reading = "A client may try a few times for each of its requests.",
  harm = "outage",
  matters = "The call never ends, and the user is sent to sign in again and again.",
  mend = "Count the authorizations of a request, and give up after a few, or at once after access_denied.",
})

requirement "auth:token:server:reads-any-form"(common.server {
  added = 3,
  level = "MUST",
  since = "2025-03-26",
  page = "basic/authorization",
  summary = "A valid token is taken with its scheme in any case, with an audience that is a list, and with "
    .. "further scopes and claims.",
  reading = "RFC 9110 makes a scheme case-insensitive, and RFC 7519 allows the rest.",
})
