-- Clients that follow pages in the wrong way.
local edits = require("peers.reference.faults.edits")
local fault = require("peers.reference.faults.fault")
local pagination = require("peers.reference.layers.pagination")

local OPAQUE = "pagination:cursor:opaque"

local function following(change)
  return edits.wrapping(pagination, "next_cursor", function(original, page, seen)
    return change(original(page, seen), page)
  end)
end

local function endless(_, page)
  return page.nextCursor
end

return {
  fault(
    "pagination:pages:any-size",
    "stops at an empty page",
    "client/pagination/uneven",
    following(function(cursor, page)
      return page.tools[1] and cursor
    end)
  ),
  fault(
    "pagination:pages:followed-to-end",
    "follows the pages of tools alone, and hides the other cursors",
    "client/pagination/follow/prompts",
    following(function(cursor, page)
      return page.tools and cursor
    end),
    { field_bug = "F28" }
  ),
  fault(
    OPAQUE,
    "trims a cursor",
    "client/pagination/opaque",
    following(function(cursor)
      return cursor and cursor:gsub("^ ", "")
    end)
  ),
  fault(
    OPAQUE,
    "takes the cursor 0 for none",
    "client/pagination/opaque",
    following(function(cursor)
      return cursor ~= "0" and cursor
    end)
  ),
  fault(OPAQUE, "resumes a listing in a new session", "client/pagination/new-session", function()
    local latest
    edits.client_requests("tools/list", function(params)
      params.cursor = params.cursor or latest
      latest = params.cursor ~= latest and params.cursor or nil
    end)()
  end, { revision = "2025-11-25" }),
  fault(
    "pagination:cursor:empty-is-followed",
    "takes an empty cursor for the end",
    "client/pagination/empty-cursor",
    following(function(cursor)
      return cursor ~= "" and cursor
    end)
  ),
  fault(
    "pagination:cursor:empty-is-followed",
    "takes an empty cursor for the end of the templates",
    "client/pagination/empty-cursor",
    following(function(cursor, page)
      return not (page.resourceTemplates and cursor == "") and cursor
    end)
  ),
  fault(
    "pagination:pages:bounded",
    "follows cursors for ever",
    "client/pagination/circle/always-empty",
    following(endless),
    { field_bug = "F27", revision = "2025-11-25" }
  ),
  {
    name = "leaves the cursors to its application",
    scenario = { "client/pagination", "client/caching/pages", "client/caching/keys" },
    transport = "stdio",
    apply = edits.bypassing(pagination),
  },
  fault(
    "pagination:pages:followed-to-end",
    "takes a page that fails for the end",
    "client/pagination/new-session",
    edits.wrapping(pagination, "request", function(original, application, proceed, command)
      return original(application, function(page)
        local report = proceed(page)
        return report.error and { result = { tools = {} } } or report
      end, command)
    end),
    { revision = "2025-11-25" }
  ),
}
