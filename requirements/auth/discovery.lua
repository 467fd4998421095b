-- How a client finds out where to authorize.
local common = require("requirements.lib.auth")

local client, keys = common.client, common.keys
local FINDING = "#protected-resource-metadata-discovery-requirements/"

requirement "auth:challenge:understood"(client {
  level = "MUST",
  since = "2025-06-18",
  statements = keys("discovery" .. FINDING .. "4", "legacy" .. FINDING .. "8"),
  summary = "A 401 starts authorization, however its WWW-Authenticate header is spelled within HTTP's grammar.",
})

requirement "auth:discovery:uses-resource-metadata"(client {
  level = "MUST",
  since = "2025-06-18",
  statements = keys("index+#overview/4", "index#authorization-server-discovery/1"),
  summary = "The authorization server is the one that the server's resource metadata names.",
})

requirement "auth:discovery:follows-challenge"(client {
  level = "MUST",
  since = "2025-06-18",
  statements = keys("discovery+" .. FINDING .. "2"),
  summary = "Resource metadata is taken from the address in the challenge, and not from a well-known one.",
  reading = "A client may look at the well-known addresses before it has been challenged.",
})

requirement "auth:discovery:well-known-order"(client {
  level = "MUST",
  since = "2025-11-25",
  statements = keys("discovery+" .. FINDING .. "3"),
  summary = "Without an address in the challenge, the well-known one for the endpoint's path is tried, "
    .. "then the root's.",
})

requirement "auth:discovery:resource-must-match"(client {
  level = "MUST",
  since = "2025-06-18",
  statements = keys("index+#overview/4"),
  summary = "Resource metadata that describes some other resource is not acted on.",
  reading = "RFC 9728, section 3.3, demands this. Metadata for the endpoint's origin, or for a path "
    .. "above it, may be used.",
})

requirement "auth:discovery:reads-issuer-metadata"(client {
  level = "MUST",
  since = "2025-03-26",
  statements = keys("index+#overview/6"),
  summary = "The endpoints come from the issuer's metadata: RFC 8414's, or since 2025-11-25 OpenID's as well.",
})

requirement "auth:discovery:issuer-url-order"(client {
  level = "MUST",
  since = "2025-11-25",
  statements = keys("discovery+#authorization-server-metadata-discovery/1,2,3"),
  summary = "The well-known addresses of an issuer's metadata are tried in the given order.",
  reading = "Other addresses may be tried in between.",
})

requirement "auth:discovery:issuer-must-match"(client {
  level = "MUST",
  since = "2026-07-28",
  statements = keys("discovery#authorization-server-metadata-discovery/4,5,6,7"),
  summary = "Metadata whose issuer is not, letter for letter, the one that was looked up is not used.",
})

requirement "auth:discovery:base-url"(client {
  level = "MUST",
  since = "2025-03-26",
  through = "2025-03-26",
  page = "basic/authorization#authorization-base-url",
  summary = "The authorization server's metadata is looked for at the root of the MCP server's origin.",
})

requirement "auth:discovery:default-endpoints"(client {
  level = "MUST",
  since = "2025-03-26",
  through = "2025-03-26",
  page = "basic/authorization#fallbacks-for-servers-without-metadata-discovery",
  summary = "If a server has no metadata, /register, /authorize and /token at its origin are used.",
})

requirement "auth:discovery:version-header"(client {
  level = "SHOULD",
  since = "2025-03-26",
  through = "2025-03-26",
  page = "basic/authorization#server-metadata-discovery-headers",
  summary = "The request for the authorization server's metadata has an MCP-Protocol-Version header.",
})
