-- Clients that follow pages, or cache results, in the wrong way.
local Application = require("peers.reference.application")
local caching = require("peers.reference.layers.caching")
local edits = require("tests.faults.edits")
local pagination = require("peers.reference.layers.pagination")
local tasks = require("harness.runtime.tasks")
local values = require("harness.runtime.values")

local fault = require("tests.faults.serving").fault

local OPAQUE, STALE = "pagination:cursor:opaque", "caching:ttl:stale-is-refetched"

local function following(change)
  return edits.wrapping(pagination, "next_cursor", function(original, page, seen)
    return change(original(page, seen), page)
  end)
end

local function endless(_, page)
  return page.nextCursor
end

local function keeping(change)
  return edits.wrapping(caching, "lifetime", function(original, result, params)
    return change(original(result, params), result, params)
  end)
end

local function keyed_by(key_of)
  return edits.wrapping(caching, "key_of", function(original, command)
    return key_of(original(command), command)
  end)
end

local function polling(next_delay)
  return edits.wrapping(Application, "request", function(original, application, command)
    local report = original(application, command)
    tasks.spawn(function()
      local delay = report.result.ttlMs
      for _ = 1, 20 do
        tasks.pause(delay)
        application.client:request(command.method)
        delay = next_delay(delay)
      end
    end)
    return report
  end)
end

local function bypassing(layer)
  return edits.wrapping(layer, "request", function(_, _, proceed, command)
    return proceed(command)
  end)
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
    "pagination:pages:bounded",
    "follows cursors for ever",
    "client/pagination/circle/always-empty",
    following(endless),
    { field_bug = "F27", revision = "2025-11-25" }
  ),

  fault(
    "caching:key:method-and-params",
    "caches without regard to case",
    "client/caching/keys",
    keyed_by(string.lower)
  ),
  fault(
    "caching:key:method-and-params",
    "caches templates under the resources",
    "client/caching/keys",
    keyed_by(function(key)
      return (key:gsub("/templates", ""))
    end)
  ),
  fault(
    "caching:key:method-and-params",
    "caches a page without its cursor",
    "client/caching/keys",
    keyed_by(function(key, command)
      return command.method == "prompts/list" and command.method or key
    end)
  ),
  fault(
    "caching:key:retries-not-cached",
    "caches the result of a retry that had only state",
    "client/caching/retry",
    keeping(function(_, result, params)
      return params.inputResponses and 0 or result.ttlMs
    end)
  ),
  fault(
    "caching:scope:private-not-shared",
    "has one cache for all its users",
    "client/caching/private",
    function()
      local shared = {}
      function caching.cache_of()
        return shared
      end
    end,
    { transport = "http" }
  ),
  fault(
    STALE,
    "takes a ttlMs of zero for no limit",
    "client/caching/stale/zero",
    keeping(function(ms)
      return ms == 0 and math.huge or ms
    end)
  ),
  fault(
    STALE,
    "takes ttlMs for seconds",
    "client/caching/stale/expired",
    keeping(function(ms)
      return ms * 1000
    end)
  ),
  fault(STALE, "drops the sign of ttlMs", "client/caching/stale/negative", keeping(math.abs)),
  fault(
    STALE,
    "keeps for a minute what has no ttlMs",
    "client/caching/stale/older-server",
    keeping(function(ms, result)
      return result.ttlMs and ms or 60000
    end)
  ),
  fault(
    "caching:ttl:no-polling",
    "polls, less and less often",
    "client/caching/idle",
    polling(function(delay)
      return delay * 2
    end)
  ),
  fault(
    "caching:ttl:polling-backs-off",
    "polls at each expiry",
    "client/caching/idle",
    polling(function(delay)
      return delay
    end)
  ),
  fault(
    "caching:notification:invalidates",
    "keeps its cache through a change",
    "client/caching/changed",
    edits.wrapping(caching, "forget", function() end)
  ),
  fault(
    "caching:pages:stale-is-refetched",
    "keeps all pages as long as the first",
    "client/caching/pages",
    function()
      local first
      keeping(function(ms, _, params)
        first = params.cursor and first or ms
        return first
      end)()
    end
  ),
  fault(
    "caching:pages:restart-on-refusal",
    "keeps the first page when its cursor is refused",
    "client/caching/pages",
    edits.wrapping(caching, "forget", function() end)
  ),
  fault(
    "resources:read:accepts-32002",
    "takes the old code for a broken server",
    "client/resources/not-found",
    edits.wrapping(Application, "report", function(original, call)
      return values.get(call.error, "code") == -32002 and { error = { message = "unknown error code" } }
        or original(call)
    end)
  ),
  fault(
    "prompts:capability:respected",
    "fetches the prompts with the tools",
    "client/prompts/undeclared",
    edits.wrapping(Application, "request", function(original, application, command)
      application.client:request("prompts/list")
      return original(application, command)
    end)
  ),

  {
    name = "leaves the cursors to its application",
    scenario = { "client/pagination", "client/caching/pages", "client/caching/keys" },
    transport = "stdio",
    apply = bypassing(pagination),
  },
  { name = "never caches", scenario = "client/caching", transport = "http", apply = bypassing(caching) },
}
