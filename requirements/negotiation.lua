-- How a client and a server settle on an era and a version.
local refusals = require("requirements.lib.refusals")

requirement "lifecycle:mode:legacy-never-probes" {
  added = 1,
  level = "POLICY",
  profile = "negotiation",
  role = "client",
  through = "2025-11-25",
  needs = { "mode-legacy" },
  page = "basic/lifecycle#initialization",
  summary = "In legacy mode a client opens with the handshake, and never sends server/discover.",
  reading = "Modes are an SDK's own invention. What the specification asks of any handshake is under "
    .. "lifecycle:handshake.",
}

requirement "lifecycle:mode:pin-never-handshakes" {
  added = 1,
  level = "POLICY",
  profile = "negotiation",
  role = "client",
  since = "2026-07-28",
  needs = { "mode-pin" },
  page = "server/discover#when-to-call",
  summary = "A pinned client connects without traffic, and its first request is the caller's.",
  reading = "On stdio the specification advises even a modern-only client to probe, so a "
    .. "server/discover may come first there.",
}

requirement "lifecycle:mode:prior-discover-zero-rtt" {
  added = 1,
  level = "POLICY",
  profile = "negotiation",
  role = "client",
  since = "2026-07-28",
  needs = { "prior-discovery" },
  page = "basic/versioning#backward-compatibility-with-initialization-based-versions",
  summary = "Given an earlier discovery, a client connects without traffic and knows the server from it.",
}

requirement "lifecycle:discover:basic" {
  added = 1,
  level = "SHOULD",
  role = "client",
  since = "2026-07-28",
  needs = { "mode-auto" },
  statements = { "basic/transports/stdio#backward-compatibility/1", "server/discover#when-to-call/1" },
  summary = "In auto mode a client finds a modern server out, takes a version in common, and does not initialize.",
  reading = "On HTTP discovery is optional: any modern request may be the probe, and a client may try "
    .. "the handshake first. On stdio server/discover comes first.",
}

requirement "lifecycle:discover:probes-first" {
  added = 1,
  level = "POLICY",
  profile = "negotiation",
  role = "client",
  since = "2026-07-28",
  transport = "http",
  needs = { "mode-auto" },
  page = "server/discover#when-to-call",
  summary = "In auto mode a client opens with server/discover on HTTP too, and never tries the handshake.",
}

requirement "lifecycle:discover:retry-on-32022" {
  added = 1,
  level = "SHOULD",
  role = "client",
  since = "2026-07-28",
  needs = { "mode-auto" },
  statements = { "basic/versioning#protocol-version-negotiation/2" },
  summary = "After -32022 a client retries at a version in common or reports an error, and falls back "
    .. "only if a legacy version is offered.",
  reading = "If the version on offer is the one just refused, an error is as good as a retry.",
}

requirement "lifecycle:discover:retries-exactly-once" {
  added = 1,
  level = "POLICY",
  profile = "negotiation",
  role = "client",
  since = "2026-07-28",
  needs = { "mode-auto" },
  page = "basic/versioning#protocol-version-negotiation",
  summary = "When -32022 offers a version in common, a client tries again once, and no more.",
}

requirement "lifecycle:discover:no-fallback-on-modern-error" {
  added = 1,
  level = "SHOULD",
  role = "client",
  since = "2026-07-28",
  needs = { "dual-era" },
  statements = { "basic/transports/streamable-http#backward-compatibility/1" },
  summary = "A probe refused with -32020 or -32021 has met a modern server, so no handshake follows.",
}

requirement "lifecycle:discover:network-error-raises" {
  added = 1,
  level = "POLICY",
  profile = "negotiation",
  role = "client",
  since = "2026-07-28",
  transport = "http",
  needs = { "mode-auto" },
  page = "basic/transports/streamable-http#backward-compatibility",
  summary = "A refused or reset connection is an error for the caller, not a reason to fall back.",
}

requirement "lifecycle:discover:fallback-method-not-found" {
  added = 1,
  level = "SHOULD",
  role = "client",
  since = "2026-07-28",
  needs = { "dual-era" },
  page = "basic/versioning#compatibility-matrix",
  summary = "When a legacy server refuses or ignores the probe, a dual-era client falls back to the handshake.",
  reading = "Any 4xx without a modern error marks a legacy server, as the compatibility matrix has it. "
    .. "Both transports describe the fallback under a SHOULD; the MUST is lifecycle:discover:fallback-any-error.",
}

requirement "lifecycle:discover:fallback-any-error" {
  added = 1,
  level = "MUST",
  role = "client",
  since = "2026-07-28",
  transport = "stdio",
  needs = { "dual-era" },
  statements = { "basic/transports/stdio#backward-compatibility/2" },
  summary = "On stdio the fallback does not depend on which code the legacy server chose.",
}

requirement "lifecycle:discover:fallback-exact-order" {
  added = 1,
  level = "POLICY",
  profile = "negotiation",
  role = "client",
  since = "2026-07-28",
  needs = { "dual-era" },
  page = "basic/versioning#compatibility-matrix",
  summary = "A fallback is one server/discover, then initialize, then notifications/initialized.",
}

requirement "lifecycle:discover:answered" {
  added = 1,
  level = "MUST",
  role = "server",
  since = "2026-07-28",
  statements = { "basic/versioning#protocol-version-negotiation/3", "server/discover#top/1" },
  provoked = true,
  summary = "The server answers server/discover with its versions and its capabilities.",
  methods = { "server/discover" },
  subject_only = true,
  on_result = function(check, response)
    local versions, capabilities = response.body.supportedVersions, response.body.capabilities
    if refusals.is_sound(response.request) then
      check
        :value(
          values.has(versions, response.revision),
          "the version that it just served",
          "supportedVersions",
          versions
        )
        :value(values.is_object(capabilities), "a capabilities object", "capabilities", capabilities)
    end
  end,
}

requirement "lifecycle:version:unsupported-32022" {
  added = 1,
  level = "MUST",
  role = "server",
  since = "2026-07-28",
  statements = {
    "basic/versioning#protocol-version-negotiation/1",
    "basic/transports/streamable-http#protocol-version-header/4",
  },
  provoked = true,
  summary = "A version that the server lacks gets -32022 with the ones it has, and on HTTP status 400.",
  on_notification = refusals.of_listen("unsupported-version"),
  on_flawed = function(check, outcome)
    local request, supported = outcome.request, values.get(outcome.error, "data", "supported")
    if
      outcome.flaw.kind == "unsupported-version"
      and refusals.expect(check, outcome, { protocol.UNSUPPORTED_VERSION }, 400)
    then
      local served, refused = outcome.control.meta[META.protocol_version], request.meta[META.protocol_version]
      check
        :value(values.has(supported, served), "the version that it serves", "data.supported", supported)
        :value(
          not values.has(supported, refused),
          "not the version that it refused",
          "data.supported",
          supported
        )
    end
  end,
  subject_only = true,
  -- The error shows by itself that the version is not supported, even if the server has never listed its own.
  on_error = function(check, response)
    local request, side, data = response.request, response.channel.server, values.get(response.error, "data")
    if not request or values.get(response.error, "code") ~= protocol.UNSUPPORTED_VERSION then
      return
    elseif side.status == 200 and side.media_type ~= "text/event-stream" then
      check:equal(side.status, 400, "HTTP status")
    end
    local version, requested = request.meta[META.protocol_version], values.get(data, "requested")
    if
      type(version) == "string"
      and type(requested) == "string"
      and requested ~= version
      and requested ~= request.headers["mcp-protocol-version"]
    then
      check:equal(requested, version, "data.requested")
    elseif values.same(values.get(data, "supported"), json.array()) then
      check:that(false, "the versions that it has", "an empty list")
    end
  end,
}
