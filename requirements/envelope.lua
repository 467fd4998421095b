-- The envelope: the _meta members with which each modern request says who is asking, and how.
local refusals = require("requirements.lib.refusals")

requirement "lifecycle:envelope:stamped-on-every-request" {
  added = 1,
  level = "MUST",
  role = "client",
  since = "2026-07-28",
  statements = {
    "basic/index#_meta/6",
    "basic/patterns/mrtr#top/2",
    "server/tools#top/1",
    "server/prompts#top/1",
    "server/resources#top/1",
    "server/utilities/completion#top/1",
    "server/utilities/pagination#top/1",
  },
  summary = "Every request's _meta has the protocol version and the client's capabilities.",
  on_request = function(check, request)
    local version, capabilities = request.meta[META.protocol_version], request.meta[META.client_capabilities]
    check:value(type(version) == "string", "a version string in _meta", META.protocol_version, version):value(
      values.is_object(capabilities),
      "a capabilities object in _meta",
      META.client_capabilities,
      capabilities
    )
  end,
}

requirement "lifecycle:envelope:names-client" {
  added = 1,
  level = "SHOULD",
  role = "client",
  since = "2026-07-28",
  statements = { "basic/index#_meta/9" },
  summary = "Every request's _meta gives the client's name and version.",
  on_request = function(check, request)
    local info = request.meta[META.client_info]
    check:value(protocol.is_implementation(info), "a name and a version in _meta", META.client_info, info)
  end,
}

requirement "lifecycle:envelope:header-matches-meta" {
  added = 1,
  level = "MUST",
  role = "client",
  since = "2026-07-28",
  transport = "http",
  statements = {
    "basic/transports/streamable-http#protocol-version-header/1",
    "basic/transports/streamable-http#protocol-version-header/2",
    "basic/transports/streamable-http#sending-messages/4",
  },
  summary = "The version header repeats the version in the request's _meta.",
  on_request = function(check, request)
    local header, version = request.headers["mcp-protocol-version"], request.meta[META.protocol_version]
    if version == nil then
      check:that(header, "an MCP-Protocol-Version header", "none")
    else
      check:equal(header, version, "MCP-Protocol-Version")
    end
  end,
}

requirement "lifecycle:envelope:missing-refused" {
  added = 1,
  level = "MUST",
  role = "server",
  since = "2026-07-28",
  statements = { "basic/index#_meta/7", "basic/index#_meta/8" },
  provoked = true,
  summary = "A request without the version or the capabilities gets -32602, and on HTTP status 400.",
  reading = "On HTTP a missing version also contradicts the header, so -32020 will do. On stdio a "
    .. "dual-era server may take a request without a version for a legacy one.",
  on_notification = refusals.of_listen("no-version", "no-capabilities"),
  on_flawed = function(check, outcome)
    local kind, is_http = outcome.flaw.kind, outcome.request.channel.transport == "http"
    if kind == "no-version" or kind == "no-capabilities" then
      local codes =
        { protocol.INVALID_PARAMS, kind == "no-version" and is_http and protocol.HEADER_MISMATCH or nil }
      refusals.expect(check, outcome, codes, 400)
    end
  end,
}

requirement "lifecycle:envelope:client-info-optional" {
  level = "MUST",
  role = "server",
  since = "2026-07-28",
  page = "basic/index#_meta",
  summary = "A request that does not name its client is served, since that member is optional.",
}

requirement "lifecycle:envelope:names-server" {
  level = "SHOULD",
  role = "server",
  since = "2026-07-28",
  statements = { "basic/index#_meta/13", "server/discover#discoverresult/1" },
  summary = "Every result's _meta gives the server's name and version.",
  on_result = function(check, response)
    if values.get(response.request, "meta", META.protocol_version) == response.revision then
      local info = response.meta[META.server_info]
      check:value(protocol.is_implementation(info), "a name and a version in _meta", META.server_info, info)
    end
  end,
}

requirement "lifecycle:envelope:ignores-identity" {
  level = "SHOULD",
  role = "both",
  since = "2026-07-28",
  statements = { "basic/index#_meta/14", "server/discover#discoverresult/2" },
  summary = "The name and version that the peer gives for itself change nothing.",
  partial = "Special treatment of any name but the few that are tried.",
}

requirement "lifecycle:stateless:no-carry-over" {
  level = "MUST",
  role = "server",
  since = "2026-07-28",
  statements = { "basic/index#statelessness/1" },
  summary = "A request is served by its own version and capabilities, whatever came before it.",
  reading = "Over HTTP each request has a TCP connection of its own.",
}

requirement "lifecycle:stateless:interleaves" {
  level = "SHOULD",
  role = "server",
  since = "2026-07-28",
  statements = { "basic/index#statelessness/2" },
  summary = "Unrelated requests that are under way at once are all served.",
}

requirement "lifecycle:stateless:any-connection" {
  level = "SHOULD",
  role = "server",
  since = "2026-07-28",
  statements = { "basic/index#statelessness/3" },
  summary = "A cursor or a requestState from one connection or process is good on another.",
  partial = "On stdio, a requestState, which a process may protect with a key of its own.",
}

requirement "lifecycle:stateless:explicit-handles" {
  level = "MUST",
  role = "server",
  since = "2026-07-28",
  statements = { "basic/index#statelessness/5" },
  summary = "State that spans requests is named by an identifier in each of them.",
  unobservable = "Only its author knows what state an application keeps.",
}

requirement "lifecycle:stateless:process-outlives-conversation" {
  level = "SHOULD",
  role = "client",
  since = "2026-07-28",
  transport = "stdio",
  statements = { "basic/index#statelessness/4" },
  summary = "A stdio server's process is not tied to one task or conversation.",
  unobservable = "Where a host's conversations begin and end does not show in traffic.",
}

requirement "lifecycle:envelope:identity-not-trusted" {
  level = "SHOULD",
  role = "both",
  since = "2026-07-28",
  statements = { "basic/index#_meta/15", "server/discover#discoverresult/3" },
  summary = "No security decision rests on the name that the peer gives for itself.",
  unobservable = "The grounds of a decision are internal, and so is any name that would be trusted.",
}
