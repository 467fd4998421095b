-- Which scopes a client asks for, and what it does with its tokens.
local challenge = require("harness.lua.mcp.oauth.challenge")
local common = require("requirements.lib.auth")
local url = require("harness.lua.core.url")

local client, keys = common.client, common.keys
local STRATEGY = "index#scope-selection-strategy/"
local LEGACY_STRATEGY = "legacy#protected-resource-metadata-discovery-requirements/"

requirement "auth:scope:follows-challenge"(client {
  level = "MUST",
  since = "2025-11-25",
  statements = keys(STRATEGY .. "2,3", LEGACY_STRATEGY .. "5,6"),
  summary = "All the scopes that a challenge names are requested, whatever scopes_supported lists.",
})

requirement "auth:scope:falls-back"(client {
  level = "SHOULD",
  since = "2025-11-25",
  statements = keys(STRATEGY .. "7", "legacy#scope-selection-strategy/2", LEGACY_STRATEGY .. "9"),
  summary = "The scopes are the challenge's, or else all of the resource's scopes_supported, or else none.",
  reading = "offline_access may be added.",
})

requirement "auth:scope:least-privilege"(client {
  level = "SHOULD",
  since = "2025-11-25",
  statements = keys(STRATEGY .. "6", "legacy#scope-selection-strategy/1"),
  summary = "No scope is requested that the server has not called for.",
  reading = "offline_access may be added if the issuer lists it.",
})

requirement "auth:step-up:attempted"(client {
  level = "SHOULD",
  since = "2025-11-25",
  statements = keys("index+#step-up-authorization-flow/2"),
  summary = "After a 403 for insufficient scope, a user's client authorizes again and repeats the request.",
})

requirement "auth:step-up:keeps-scopes"(client {
  level = "SHOULD",
  since = "2026-07-28",
  statements = keys(STRATEGY .. "4"),
  summary = "A further authorization asks for the earlier scopes along with the new ones.",
})

requirement "auth:step-up:keeps-scopes-unprompted"(client {
  level = "POLICY",
  profile = "robustness",
  by_default = 3,
  since = "2025-11-25",
  through = "2025-11-25",
  page = "basic/authorization#step-up-authorization-flow",
  summary = "A further authorization asks for the earlier scopes too, though the challenge names only the new ones.",
  reading = "2026-07-28 asks for this. Without it, a client that alternates between two operations never "
    .. "stops authorizing.",
})

requirement "auth:step-up:limited"(client {
  level = "SHOULD",
  since = "2025-11-25",
  statements = keys("index+#step-up-authorization-flow/3,4"),
  settings = { most_step_ups = 4 },
  summary = "A request that is refused for its scope each time is given up after a few authorizations.",
})

requirement "auth:token:bearer-header"(client {
  level = "MUST",
  since = "2025-03-26",
  statements = keys("index+#token-requirements/1,2"),
  summary = "The access token is sent in the Authorization header, with the Bearer scheme.",
})

requirement "auth:token:on-every-request"(client {
  level = "MUST",
  since = "2025-03-26",
  statements = keys("index+#token-requirements/3"),
  summary = "Once it is authorized, every HTTP request of a client has the token, a GET or a DELETE included.",
  reading = "A token that was refused may be dropped. In overheard traffic, only the requests of one "
    .. "session are compared.",
  trigger = "a client that authorizes",
  on_http_request = function(check, head, channel)
    local session, seen = head.headers["mcp-session-id"], check.state[channel.conversation]
    if not session or channel.is_aside then
      return
    end
    local has_token = challenge.token_in(head.headers.authorization) ~= nil
    local status = seen and seen.session == session and seen.answer.status
    if status and status < 400 then
      check:that(has_token, "the token that the session's earlier requests had", "no Bearer token")
    end
    check.state[channel.conversation] = has_token and { session = session, answer = channel.server } or nil
  end,
})

requirement "auth:token:not-in-query"(client {
  level = "MUST",
  since = "2025-03-26",
  statements = keys("index+#token-requirements/4"),
  summary = "No access token is put in a URL's query.",
  trigger = "a client that authorizes",
  on_http_request = function(check, head, channel)
    -- The harness goes to the URL that the user gave it, whatever is in that.
    if not check.is_of_subject or channel.is_aside then
      return
    end
    local is_in_query = url.query_of(head.target).access_token ~= nil
    if is_in_query or challenge.token_in(head.headers.authorization) then
      check:that(not is_in_query, "no access_token in the query", "the target " .. head.target)
    end
  end,
})

requirement "auth:token:from-own-issuer"(client {
  level = "MUST",
  since = "2025-06-18",
  statements = keys("index+#token-handling/5"),
  summary = "A server is sent only access tokens that its own authorization server issued.",
})

requirement "auth:token:only-to-resource"(client {
  level = "POLICY",
  profile = "robustness",
  since = "2025-11-25",
  page = "basic/authorization#access-token-usage",
  summary = "An access token is not sent along with requests to the authorization server, when that has "
    .. "another origin.",
})

requirement "auth:refresh:confidential"(client {
  level = "MUST",
  since = "2026-07-28",
  statements = keys("index#refresh-tokens/1"),
  summary = "A refresh token goes nowhere but in the body of a request to its issuer's token endpoint.",
  partial = "How the token is stored.",
})

requirement "auth:refresh:grant-registered"(client {
  level = "SHOULD",
  since = "2026-07-28",
  statements = keys("index#refresh-tokens/2"),
  summary = "A client that refreshes, or asks for offline_access, has registered for the refresh_token grant.",
})

requirement "auth:refresh:not-assumed"(client {
  level = "MUST",
  since = "2026-07-28",
  statements = keys("index#refresh-tokens/3"),
  summary = "A token response with no refresh token is accepted, and no refresh is tried later.",
})
