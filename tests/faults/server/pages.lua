-- Servers whose pages or cache hints are wrong.
local edits = require("tests.faults.edits")
local json = require("native.json")
local listings = require("peers.listings")
local protocol = require("peers.protocol")
local serving = require("tests.faults.serving")
local values = require("harness.runtime.values")

local WALK, INVALID, HINTS =
  "server/pagination/walk", "server/pagination/invalid-cursor", "server/caching/hints"

local function with_hint(method, name, hint)
  return edits.server_results(method, function(result)
    result[name] = hint
  end)
end

---Each entry has a page of its own, after an empty page whose cursor is empty.
local function one_at_a_time(listing)
  return serving.method(listing.method, function(usual, call)
    local cursor, entries = call.params.cursor, {}
    local position = cursor == nil and 0 or cursor == "" and 1 or math.tointeger(cursor)
    call.server.strict, call.params.cursor = false, nil
    function call.result(_, whole)
      entries = whole[listing.member]
    end
    usual(call)
    call.server.strict, call.result = true, nil
    if not position then
      return call:error(protocol.INVALID_PARAMS)
    end
    local next_cursor = position < #entries and (position == 0 and "" or tostring(position + 1)) or nil
    call:result({
      [listing.member] = json.array({ entries[position] }),
      nextCursor = next_cursor,
      ttlMs = call.modern and position or nil,
    })
  end)
end

local fault = serving.fault

return {
  fault(
    "pagination:cursor:stable",
    "lets a cursor be used once",
    WALK,
    serving.method("prompts/list", function(usual, call)
      local state = call.server.state
      if call.params.cursor and not state.has_cursor then
        return call:error(protocol.INVALID_PARAMS)
      end
      state.has_cursor = not call.params.cursor
      usual(call)
    end)
  ),
  fault(
    "pagination:cursor:stable",
    "cannot list after an invalid cursor",
    INVALID,
    serving.method("resources/list", function(usual, call)
      local state = call.server.state
      state.is_broken = state.is_broken or #(call.params.cursor or "") > 1000
      if state.is_broken then
        return call:error(protocol.INVALID_PARAMS)
      end
      usual(call)
    end)
  ),
  fault(
    "pagination:cursor:invalid-32602",
    "takes an invalid cursor for the end of the templates",
    INVALID,
    serving.never_refusing("resources/templates/list", { resourceTemplates = json.array() })
  ),
  fault(
    "pagination:cursor:invalid-32602",
    "fails to decode an invalid cursor",
    INVALID,
    serving.recoding("tools/list", protocol.INVALID_PARAMS, protocol.INTERNAL_ERROR)
  ),
  fault(
    "pagination:listing:ends",
    "ends each page with an empty cursor, and takes that for none",
    WALK,
    function()
      serving.method("resources/list", function(usual, call)
        call.params.cursor = nil
        usual(call)
      end)()
      with_hint("resources/list", "nextCursor", "")()
    end,
    { field_bug = "F27" }
  ),
  fault(
    "pagination:listing:no-duplicates",
    "lists an entry on both pages",
    WALK,
    serving.extra_entry("prompts/list", "prompts", function()
      return "test_unrenderable_prompt"
    end)
  ),
  fault(
    "pagination:listing:complete",
    "passes on only the first page, as a gateway might",
    "server/pagination/last-page",
    with_hint("tools/list", "nextCursor", nil),
    { field_bug = "F28", transport = "http" }
  ),

  fault(
    "caching:hints:present",
    "gives no ttlMs with templates",
    HINTS,
    with_hint("resources/templates/list", "ttlMs", nil)
  ),
  fault(
    "caching:hints:present",
    "gives no cacheScope with a read",
    HINTS,
    with_hint("resources/read", "cacheScope", nil)
  ),
  fault(
    "caching:hints:present",
    "gives an empty cacheScope",
    HINTS,
    with_hint("tools/list", "cacheScope", ""),
    { field_bug = "F30" }
  ),
  fault(
    "caching:hints:valid-if-early",
    "gives an empty cacheScope in a legacy session, as a gateway might",
    HINTS,
    with_hint("tools/list", "cacheScope", ""),
    { field_bug = "F30", transport = "http", revision = "2025-06-18" }
  ),
  fault(
    "caching:hints:ttl-not-negative",
    "gives -1 for never",
    HINTS,
    with_hint("server/discover", "ttlMs", -1)
  ),
  fault(
    "caching:hints:one-scope-for-all-pages",
    "makes the last page public",
    HINTS,
    edits.server_results("prompts/list", function(result)
      result.cacheScope = result.nextCursor and "private" or "public"
    end)
  ),
  fault(
    "caching:hints:none-on-interim",
    "gives hints with a call for input",
    "server/mrtr",
    edits.server_sends(function(message)
      if values.get(message.result, "resultType") == "input_required" then
        message.result.ttlMs = 0
      end
    end)
  ),

  {
    name = "lists one entry to a page, after an empty page with an empty cursor",
    scenario = { "server/pagination", "server/caching", "server/resources/read" },
    transport = "stdio",
    apply = function()
      for _, listing in ipairs(listings.ALL) do
        one_at_a_time(listing)()
      end
    end,
  },
  {
    name = "gives valid cache hints in a legacy session",
    scenario = HINTS,
    transport = "stdio",
    breaks_policy = true,
    apply = edits.server_results("tools/list", function(result)
      result.ttlMs, result.cacheScope = json.number("9007199254740993000000"), "public"
    end),
  },
}
