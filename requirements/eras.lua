-- Peers of different eras: the compatibility matrix, and keeping each era's things from the other.
local refusals = require("requirements.lib.refusals")

local COMPATIBILITY = "basic/versioning#backward-compatibility-with-initialization-based-versions"
local MATRIX = "2026-07-28/basic/versioning#compatibility-matrix"
local CHANGES = "2026-07-28/changelog#major-changes"

requirement "lifecycle:era:remembered" {
  level = "SHOULD",
  role = "client",
  since = "2026-07-28",
  needs = { "dual-era" },
  statements = { COMPATIBILITY .. "/1" },
  summary = "A client finds a server's era out once, and does not try the other again for later requests.",
  reading = "It is judged within one connection of the driver's.",
}

requirement "lifecycle:era:untyped-result-is-complete" {
  level = "MUST",
  role = "client",
  since = "2026-07-28",
  needs = { "dual-era" },
  statements = { "basic/index#resulttype/3" },
  summary = "A legacy server's result has no resultType, and reaches the caller as a complete one.",
  reading = "A client may refuse such a result from a modern server.",
}

requirement "lifecycle:era:modern-only-probes" {
  level = "SHOULD",
  role = "client",
  since = "2026-07-28",
  transport = "stdio",
  needs = { "mode-pin" },
  statements = {
    "basic/versioning#compatibility-matrix/1",
    "basic/transports/stdio#backward-compatibility/3",
  },
  summary = "On stdio even a modern-only client opens with server/discover, and fails if a legacy server refuses that.",
}

requirement "lifecycle:era:restarts-after-fatal-probe" {
  level = "POLICY",
  profile = "robustness",
  by_default = 3,
  role = "client",
  since = "2026-07-28",
  transport = "stdio",
  needs = { "dual-era" },
  page = "basic/transports/stdio#backward-compatibility",
  summary = "When the probe makes a legacy server exit, a client starts it again and shakes hands.",
}

requirement "lifecycle:era:survives-probe" {
  level = "POLICY",
  profile = "robustness",
  by_default = 3,
  role = "server",
  through = "2025-11-25",
  transport = "stdio",
  page = "2026-07-28/basic/transports/stdio#backward-compatibility",
  summary = "A legacy server that is first sent server/discover still takes the handshake that follows.",
  reading = "It may refuse the probe or ignore it. A dual-era server that served the probe need only answer.",
}

requirement "lifecycle:era:refuses-handshake" {
  level = "MUST",
  role = "server",
  since = "2026-07-28",
  needs = { "modern-only" },
  page = MATRIX,
  summary = "A modern-only server refuses initialize: with an error on stdio, and with status 400 on HTTP.",
  reading = "The code is the server's own choice. The level is that of the header validation that "
    .. "the matrix refers to.",
}

requirement "lifecycle:era:refusal-names-versions" {
  level = "SHOULD",
  role = "server",
  since = "2026-07-28",
  needs = { "modern-only" },
  statements = { COMPATIBILITY .. "/2" },
  summary = "A modern-only server's refusal of initialize names the versions that it has.",
  reading = "They may be in the error's message or in its data.",
}

requirement "lifecycle:era:both-at-once" {
  level = "POLICY",
  profile = "robustness",
  by_default = 3,
  role = "server",
  since = "2026-07-28",
  transport = "http",
  needs = { "dual-era" },
  page = MATRIX,
  summary = "A dual-era server serves a modern client and a legacy session side by side.",
  reading = "The specification allows this, and does not demand it.",
}

requirement "lifecycle:era:no-removed-methods" {
  level = "POLICY",
  profile = "robustness",
  role = "both",
  since = "2026-07-28",
  page = CHANGES,
  summary = "The methods that 2026-07-28 removed are neither sent to a modern server nor served to a modern client.",
  reading = "To JSON-RPC they are unknown methods like any other, and no keyword forbids them.",
  on_flawed = refusals.any("removed-method"),
  on_message = function(check, message)
    if message.from == "client" and message.method then
      check:value(
        not protocol.REMOVED[message.method],
        "only methods of this revision",
        "the method",
        message.method
      )
    end
  end,
}

requirement "lifecycle:era:no-sessions" {
  level = "POLICY",
  profile = "robustness",
  role = "both",
  since = "2026-07-28",
  transport = "http",
  page = CHANGES,
  summary = "Modern traffic has no session id, and a modern client makes no GET or DELETE.",
  reading = "The specification has a SHOULD only for what a modern-only server does with an older client.",
  on_http_request = function(check, head, channel)
    if channel.opening then
      check:equal(head.headers["mcp-session-id"], nil, "Mcp-Session-Id")
    elseif not channel.is_aside and head.headers["mcp-protocol-version"] == channel.conversation.revision then
      local is_of_session = head.verb == "DELETE"
        or head.verb == "GET" and (head.headers.accept or ""):find("event-stream", 1, true)
      check:that(not is_of_session, "only POSTs", "a " .. head.verb)
    end
  end,
  on_http_response = function(check, head, opening)
    if not opening.deliberate then
      check:equal(head.headers["mcp-session-id"], nil, "Mcp-Session-Id")
    end
  end,
}

local META_NAMES = values.keys(META)
local MODERN_MEMBERS = { "resultType", "ttlMs", "cacheScope" }

---@param message Message
---@return string? what the first thing in it that only the modern era has
local function modern_part(message)
  for _, key in ipairs(next(message.meta) and META_NAMES or {}) do
    if message.meta[META[key]] ~= nil then
      return META[key] .. " in _meta"
    end
  end
  for _, member in ipairs(message.result and MODERN_MEMBERS or {}) do
    if message.body[member] ~= nil then
      return member .. " in the result"
    end
  end
  return protocol.is_modern_error(values.get(message.error, "code")) and message:summary() or nil
end

requirement "lifecycle:era:nothing-modern" {
  level = "POLICY",
  profile = "robustness",
  role = "both",
  through = "2025-11-25",
  page = MATRIX,
  summary = "A legacy peer is sent none of the modern _meta keys, result members or error codes.",
  reading = "Further members are legal, but a strict legacy peer may refuse them.",
  on_message = function(check, message)
    if
      message.channel.conversation.agreed_revision and not (message.request and message.request.deliberate)
    then
      local part = modern_part(message)
      check:that(not part, "nothing of the modern era", part)
    end
  end,
}
