-- Servers whose pages are wrong.
local edits = require("peers.reference.faults.edits")
local fault = require("peers.reference.faults.fault")
local json = require("native.json")
local listings = require("harness.lua.mcp.listings")
local protocol = require("harness.lua.mcp.protocol")
local serving = require("peers.reference.faults.serving")

local WALK, INVALID = "server/pagination/walk", "server/pagination/invalid-cursor"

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
      serving.with_member("resources/list", "nextCursor", "")()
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
    serving.with_member("tools/list", "nextCursor", nil),
    { field_bug = "F28", transport = "http" }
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
  fault(
    "pagination:listing:complete",
    "loses a prompt between two pages",
    WALK,
    edits.server_results("prompts/list", function(result)
      if result.nextCursor then
        table.remove(result.prompts)
      end
    end)
  ),
}
