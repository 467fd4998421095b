-- How a client comes by its client ID, and whom it shows it to.
local common = require("requirements.lib.auth")
local url = require("harness.lua.core.url")

local client, keys, on_oauth = common.client, common.keys, common.on_oauth
local CONSTRAINTS = "registration#application-type-and-redirect-uri-constraints/"

requirement "auth:registration:obtains-client-id"(client {
  level = "MUST",
  since = "2026-07-28",
  statements = keys("index#client-registration/1"),
  summary = "An authorization request has a client ID that was registered with that issuer, or a "
    .. "metadata document's URL.",
})

requirement "auth:registration:dynamic"(client {
  level = "SHOULD",
  since = "2025-03-26",
  through = "2025-06-18",
  page = "basic/authorization#dynamic-client-registration",
  summary = "A client with no credentials registers itself.",
})

requirement "auth:registration:pre-registered"(client {
  level = "SHOULD",
  since = "2025-11-25",
  needs = { "oauth-pre-registered" },
  statements = keys("registration#pre-registration/1", "legacy#preregistration/1"),
  summary = "A client that is given credentials authorizes with them.",
})

requirement "auth:registration:metadata-document"(client {
  level = "SHOULD",
  since = "2025-11-25",
  needs = { "oauth-client-metadata" },
  statements = keys("registration+#client-id-metadata-documents/1", "index+#overview/2"),
  summary = "The URL of the client's metadata document serves as its client ID where the issuer takes that.",
})

requirement "auth:registration:checks-support"(client {
  level = "SHOULD",
  since = "2025-11-25",
  needs = { "oauth-client-metadata" },
  statements = keys("registration#advertising-cimd-support/1", "legacy#discovery/1"),
  summary = "A URL is not used as the client ID unless the issuer advertises that it takes one.",
})

requirement "auth:registration:url-id-form"(client {
  level = "MUST",
  since = "2025-11-25",
  needs = { "oauth-client-metadata" },
  statements = keys("registration+#implementation-requirements/1,3"),
  provoked = true,
  summary = "A client ID that is a URL is an https one, with a path.",
  on_http_request = on_oauth({
    authorize = function(check, params)
      local document = url.parse(params.client_id)
      if document then
        check:value(
          document.scheme == "https" and #document.path > 1,
          "an https URL with a path",
          "client_id",
          params.client_id
        )
      end
    end,
  }),
})

requirement "auth:registration:priority"(client {
  level = "SHOULD",
  since = "2025-11-25",
  statements = keys("registration#top/1", "legacy#client-registration-approaches/1"),
  summary = "Given credentials come before a metadata document, and that before dynamic registration.",
})

requirement "auth:registration:application-type"(client {
  level = "MUST",
  since = "2026-07-28",
  statements = keys(CONSTRAINTS .. "1"),
  provoked = true,
  summary = "A dynamic registration says whether the application is native or web.",
  on_http_request = on_oauth({
    register = function(check, params)
      local kind = params.application_type
      check:value(kind == "native" or kind == "web", '"native" or "web"', "application_type", kind)
    end,
  }),
})

requirement "auth:registration:native-type"(client {
  level = "SHOULD",
  since = "2026-07-28",
  statements = keys(CONSTRAINTS .. "2"),
  provoked = true,
  summary = "A client whose redirect URIs are all on loopback registers as native.",
  on_http_request = on_oauth({
    register = function(check, params)
      local kind, addresses = params.application_type, values.array(params.redirect_uris)
      if
        (kind == "native" or kind == "web")
        and addresses[1]
        and #values.filter(addresses, url.is_loopback) == #addresses
      then
        check:equal(kind, "native", "application_type")
      end
    end,
  }),
})

requirement "auth:registration:web-type"(client {
  level = "SHOULD",
  since = "2026-07-28",
  statements = keys(CONSTRAINTS .. "3"),
  summary = "A client that is set up with a redirect URI on a remote host registers as web.",
})

requirement "auth:registration:survives-refusal"(client {
  level = "MUST",
  since = "2026-07-28",
  statements = keys(CONSTRAINTS .. "4"),
  settings = { most_registrations = 6 },
  summary = "When registration is refused, the client neither carries on unregistered nor tries without end.",
})

requirement "auth:registration:reports-refusal"(client {
  level = "SHOULD",
  since = "2026-07-28",
  needs = { "oauth-callback" },
  statements = keys(CONSTRAINTS .. "5"),
  summary = "A refused registration reaches the application as an error that says so.",
  reading = "The error has to quote the issuer's code or description, or speak of registration.",
})

requirement "auth:binding:credentials-stay-with-issuer"(client {
  level = "MUST",
  since = "2026-07-28",
  statements = keys(
    "discovery#authorization-server-location/3,4",
    "registration#authorization-server-binding/1,2"
  ),
  summary = "A client ID, a secret or a token from one issuer is never shown to another.",
})

requirement "auth:binding:registers-again"(client {
  level = "MUST",
  since = "2026-07-28",
  statements = keys("registration#authorization-server-binding/3"),
  summary = "When the server moves to another issuer, the client registers with that one.",
  reading = "The move is announced by a 401 that gives a new address for the resource metadata.",
})

requirement "auth:binding:reports-mismatch"(client {
  level = "SHOULD",
  since = "2026-07-28",
  needs = { "oauth-issuer-binding" },
  statements = keys("registration#authorization-server-binding/4"),
  summary = "Credentials that were registered with another issuer than the server's lead to an error, "
    .. "and are not tried.",
})
