-- Gathers the pages of a listing, unless the application asks for one by its cursor.
local json = require("native.json")
local listings = require("harness.lua.mcp.listings")
local values = require("harness.lua.core.values")

local layer = { rank = 20 }

---@param page table
---@param seen table<string, true> the cursors that were followed
---@return string? cursor nil if there is no page to follow
function layer.next_cursor(page, seen)
  return type(page.nextCursor) == "string" and not seen[page.nextCursor] and page.nextCursor or nil
end

---@param _ Application
---@param proceed fun(command: table): Report
---@param command table
---@return Report
function layer.request(_, proceed, command)
  local listing, report = listings.BY_METHOD[command.method], proceed(command)
  if not listing or values.get(command.params, "cursor") or not values.get(report.result, "nextCursor") then
    return report
  end
  local entries, seen = json.array(), {}
  while values.is_object(report.result) do
    local page, cursor = values.array(report.result[listing.member]), layer.next_cursor(report.result, seen)
    table.move(page, 1, #page, #entries + 1, entries)
    if not cursor then
      local whole = values.merge(report.result, { [listing.member] = entries })
      whole.nextCursor = nil
      return { result = whole }
    end
    seen[cursor] = true
    report = proceed(values.merge(command, { params = values.merge(command.params, { cursor = cursor }) }))
  end
  return report
end

return layer
