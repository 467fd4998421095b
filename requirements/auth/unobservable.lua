-- What the authorization pages ask that neither a client's nor a server's traffic can show.
local keys = require("requirements.lib.auth").keys

local ISSUER = "it binds the authorization server, which mcpspar plays and does not judge"

---@param fields table
---@return RequirementDeclaration
local function hidden(fields)
  return values.merge({ role = "server", transport = "http", since = "2025-11-25" }, fields)
end

local STDIO = keys("index+#protocol-requirements/2")
table.insert(STDIO, "*/basic/index#auth/2")

requirement "auth:framework:not-on-stdio"(hidden {
  level = "SHOULD",
  role = "both",
  transport = "stdio",
  since = "2025-03-26",
  statements = STDIO,
  summary = "On stdio, credentials come from the environment and not from OAuth.",
  unobservable = "where a process gets its credentials is not on the wire",
})

requirement "auth:framework:client:followed"(hidden {
  added = 3,
  level = "SHOULD",
  role = "client",
  since = "2025-03-26",
  statements = keys("index+#protocol-requirements/1"),
  summary = "A client that authorizes over HTTP does so as these pages say.",
  unobservable = "it only sums up the other requirements",
})

requirement "auth:framework:secure-practice"(hidden {
  level = "MUST",
  role = "both",
  since = "2025-03-26",
  statements = keys(
    "index+#protocol-requirements/3",
    "security#top/2",
    "legacy#security-considerations/1",
    "security+#token-theft/1"
  ),
  summary = "Tokens are stored safely, and the security practice of OAuth 2.1, or of another transport, is followed.",
  unobservable = "storage is internal, and the parts of that practice that show have requirements of their own",
})

requirement "auth:iss:recorded"(hidden {
  level = "MUST",
  role = "client",
  since = "2026-07-28",
  statements = keys("index#authorization-response-validation/1"),
  summary = "The issuer is recorded with the code verifier before the user is redirected.",
  unobservable = "the record is internal; auth:iss:validated checks what it is for",
})

requirement "auth:registration:hosts-document"(hidden {
  level = "MUST",
  role = "client",
  statements = keys("registration+#implementation-requirements/2,4,5"),
  summary = "The client's metadata document is served over HTTPS, with the required members and its own "
    .. "URL as client_id.",
  unobservable = "whoever deploys the client hosts the document, and mcpspar does not fetch it",
})

requirement "auth:step-up:some-response"(hidden {
  level = "SHOULD",
  role = "client",
  statements = keys("index+#step-up-authorization-flow/1"),
  summary = "A scope error leads to a step-up, or is handled in another suitable way.",
  unobservable = "any handling meets it",
})

requirement "auth:scope:consistent"(hidden {
  level = "SHOULD",
  statements = keys(
    "index#scope-selection-strategy/5",
    "legacy#protected-resource-metadata-discovery-requirements/7",
    "index#runtime-insufficient-scope-errors/4,5",
    "legacy#runtime-insufficient-scope-errors/3,4"
  ),
  summary = "The scopes in challenges are chosen consistently, and with the user in mind.",
  unobservable = "no criterion is given",
})

requirement "auth:proxy:obtains-consent"(hidden {
  level = "MUST",
  since = "2025-06-18",
  statements = keys("security+#confused-deputy-problem/1"),
  summary = "A proxy with a static client ID gets the user's consent for each client that registers with it.",
  unobservable = "consent is between the user and the proxy's own authorization server",
})

requirement "auth:issuer:duties"(hidden {
  level = "MUST",
  statements = keys(
    "index+#overview/1,5",
    "index#authorization-response-validation/3,6",
    "registration+#implementation-requirements/7,9,10",
    "security+#token-theft/3",
    "security+#communication-security/2",
    "security+#authorization-code-protection/8",
    "security+#open-redirection/2,4",
    "security+#client-id-metadata-document-security/1",
    "security+#localhost-redirect-uri-risks/2"
  ),
  summary = "The authorization server implements OAuth 2.1, publishes its metadata, and validates "
    .. "clients and redirects.",
  unobservable = ISSUER,
})

requirement "auth:issuer:good-practice"(hidden {
  level = "SHOULD",
  statements = keys(
    "index#authorization-response-validation/2,5",
    "registration+#implementation-requirements/6,8,11",
    "security+#token-theft/2",
    "security+#open-redirection/5",
    "security+#authorization-server-abuse-protection/1",
    "security+#localhost-redirect-uri-risks/1"
  ),
  summary = "The authorization server sends iss, keeps tokens short-lived, and fetches clients' documents with care.",
  unobservable = ISSUER,
})
