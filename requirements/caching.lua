-- Cache hints, and what a client does with them.
local content = require("requirements.lib.content")
local listings = require("harness.lua.mcp.listings")

local get = values.get
local PAGE = "server/utilities/caching"
local TTL = PAGE .. "#time-to-live-ttl-field"
local PAGES = PAGE .. "#interaction-with-pagination"
local LISTINGS = values.keys(listings.BY_METHOD)
local CACHEABLE = { "server/discover", "resources/read", table.unpack(LISTINGS) }
local SCOPES = { "public", "private" }
local NEVER_CACHING = "A client that never caches passes."

---@param ttl any
---@return boolean
local function is_negative(ttl)
  return json.type(ttl) == "number" and tonumber(get(ttl, "text") or ttl) < 0
end

requirement "caching:hints:present" {
  level = "MUST",
  role = "server",
  since = "2026-07-28",
  statements = { PAGE .. "#cacheable-results/1" },
  summary = "Each complete result of discovery, a listing or a read has a whole ttlMs, and a cacheScope of "
    .. "public or private.",
  methods = CACHEABLE,
  on_result = function(check, response)
    -- A server of both eras may take a bent request for a legacy one.
    local result = response.result
    if content.is_final(response) and (result.resultType or not response.request.deliberate) then
      check
        :value(values.is_integer(result.ttlMs), "a whole number of milliseconds", "ttlMs", result.ttlMs)
        :value(values.has(SCOPES, result.cacheScope), "public or private", "cacheScope", result.cacheScope)
    end
  end,
}

requirement "caching:hints:ttl-not-negative" {
  level = "MUST",
  role = "server",
  since = "2026-07-28",
  statements = { TTL .. "/5" },
  summary = "A ttlMs is not below zero.",
  methods = CACHEABLE,
  on_result = function(check, response)
    local ttl = get(response.result, "ttlMs")
    if json.type(ttl) == "number" then
      check:value(not is_negative(ttl), "zero or more", "ttlMs", ttl)
    end
  end,
}

---Callers with other credentials may get the same cursors, and another scope.
---@type RequestTest
local function leads_to(earlier, request)
  return earlier.method == request.method
    and earlier ~= request
    and get(earlier.response, "result", "nextCursor") == request.params.cursor
    and earlier.headers.authorization == request.headers.authorization
    and protocol.is_modern(earlier.revision)
end

requirement "caching:hints:one-scope-for-all-pages" {
  level = "MUST",
  role = "server",
  since = "2026-07-28",
  statements = { PAGES .. "/4", PAGES .. "/5" },
  summary = "All the pages of a listing have the same cacheScope.",
  trigger = "a listing of more than one page",
  methods = LISTINGS,
  on_result = function(check, response)
    local request = assert(response.request)
    if type(request.params.cursor) ~= "string" then
      return
    end
    local requests, scope = request.channel.conversation.requests, get(response.result, "cacheScope")
    local previous = get(requests:find_finished(leads_to, request), "response")
    if previous then
      check:cite(previous):equal(scope, previous.result.cacheScope, "cacheScope")
    elseif not requests:was_page_scoped(request, scope) then
      for _, earlier in ipairs({ "public", "private" }) do
        if requests:was_page_scoped(request, earlier) then
          check:equal(scope, earlier, "cacheScope")
        end
      end
    end
  end,
}

requirement "caching:hints:none-on-interim" {
  level = "SHOULD",
  role = "server",
  since = "2026-07-28",
  page = PAGE .. "#cacheable-results",
  summary = "A result that asks for input has no cache hints.",
  reading = "The text says this without a keyword, so it only warns.",
  trigger = "a call for input, as the fixture test_input_required_result_prompt makes",
  methods = values.keys(protocol.NAMED_BY),
  on_result = function(check, response)
    if get(response.result, "resultType") == "input_required" then
      check:equal(response.result.ttlMs, nil, "ttlMs"):equal(response.result.cacheScope, nil, "cacheScope")
    end
  end,
}

requirement "caching:hints:valid-if-early" {
  level = "POLICY",
  profile = "robustness",
  by_default = 3,
  role = "server",
  through = "2025-11-25",
  page = "basic/index#responses",
  summary = "Cache hints are absent or valid in a revision that does not define them, since clients of both "
    .. "eras may read them there too.",
  methods = CACHEABLE,
  on_result = function(check, response)
    local ttl, scope = get(response.result, "ttlMs"), get(response.result, "cacheScope")
    check
      :value(
        ttl == nil or values.is_integer(ttl) and not is_negative(ttl),
        "none, or zero or more",
        "ttlMs",
        ttl
      )
      :value(scope == nil or values.has(SCOPES, scope), "none, or public or private", "cacheScope", scope)
  end,
}

---@param fields table
---@return RequirementDeclaration
local function of_clients(fields)
  return values.merge({ role = "client", since = "2026-07-28", reading = NEVER_CACHING }, fields)
end

requirement "caching:key:method-and-params"(of_clients({
  level = "MUST",
  statements = { PAGE .. "#cache-key/1" },
  summary = "A cached result is not used for another method, URI or cursor, and that of a call is not cached.",
}))

requirement "caching:key:retries-not-cached"(of_clients({
  level = "MUST",
  statements = { PAGE .. "#cache-key/2" },
  summary = "The result of a request that carried input or state is not cached.",
}))

requirement "caching:scope:private-not-shared"(of_clients({
  level = "MUST",
  transport = "http",
  statements = { PAGE .. "#cache-scope-field/1" },
  summary = "A private result is not used for a caller with other credentials.",
}))

requirement "caching:ttl:stale-is-refetched"(of_clients({
  level = "SHOULD",
  statements = { TTL .. "/1", TTL .. "/3", TTL .. "/4", PAGE .. "#freshness-calculation/1" },
  summary = "A result is fetched again once its ttlMs has passed, and at once if that is zero, negative or "
    .. "absent.",
  reading = NEVER_CACHING .. " It may refuse a result without ttlMs from a server of 2026-07-28.",
}))

requirement "caching:ttl:no-polling"(of_clients({
  level = "SHOULD",
  statements = { PAGE .. "#freshness-calculation/2" },
  summary = "An idle client does not fetch a result again just because its ttlMs has passed.",
  reading = "The client is left idle for four times the ttlMs.",
}))

requirement "caching:ttl:polling-backs-off"(of_clients({
  level = "MUST",
  statements = { PAGE .. "#freshness-calculation/3" },
  summary = "A client that polls does so less and less often while its polls fail.",
  partial = "Jitter, which cannot be told from a machine's own delays.",
  reading = "A client that does not poll passes.",
}))

requirement "caching:notification:invalidates"(of_clients({
  level = "SHOULD",
  needs = { "listen" },
  page = PAGE .. "#interaction-with-notifications",
  summary = "After a change notification, a result that was still fresh is fetched again.",
}))

requirement "caching:pages:stale-is-refetched"(of_clients({
  level = "SHOULD",
  statements = { PAGES .. "/1" },
  summary = "A stale page is fetched again, even while the first page is fresh.",
}))

requirement "caching:pages:restart-on-refusal"(of_clients({
  level = "SHOULD",
  statements = { PAGES .. "/3" },
  summary = "When the cursor of a cached page is refused, the listing is fetched again from its beginning.",
  reading = NEVER_CACHING .. " The listing that meets the refusal may fail, if the next one starts afresh.",
}))

requirement "caching:ttl:fresh-is-used" {
  level = "SHOULD",
  role = "client",
  since = "2026-07-28",
  statements = { TTL .. "/2", PAGES .. "/2" },
  summary = "A result counts as fresh for its ttlMs, unless a consistent snapshot of a listing is needed.",
  unobservable = "A client may always fetch early, and only its application knows when it needs a snapshot.",
}

requirement "caching:scope:no-access-control" {
  level = "MUST",
  role = "server",
  since = "2026-07-28",
  statements = {
    PAGE .. "#security-considerations/1",
    PAGE .. "#security-considerations/2",
    PAGE .. "#security-considerations/3",
  },
  summary = "A server expects public results to be shared, and guards access by other means than cacheScope.",
  unobservable = "Only the server's owner knows who may see what.",
}
