-- What an ordinary server's whole listings show that it does not have. A requirement about only that is not
-- applicable, unless something has judged it all the same.
local catalogue = require("harness.lua.rules.catalogue")
local json = require("native.json")
local values = require("harness.lua.core.values")

-- The version of the catalogue.
local SINCE = 3

---@alias ListingTest fun(text: string, record: OfferRecord): any is given all the listings as JSON

---@param pattern string
---@return ListingTest
local function has(pattern)
  return function(text)
    return text:find(pattern)
  end
end

---@type ListingTest
local function has_unknown_dialect(text)
  for dialect in text:gmatch('"%$schema":"([^"]*)') do
    if
      not (
        dialect:find("json-schema.org/draft/2020-12/", 1, true)
        or dialect:find("json-schema.org/draft-07/", 1, true)
      )
    then
      return true
    end
  end
end

---@type { reason: string, is_there: ListingTest, requirements: string[] }[]
local FEATURES = {
  {
    reason = "no tool has an x-mcp-header parameter",
    is_there = has('"x%-mcp%-header":'),
    requirements = {
      "http:annotation:primitive-type",
      "http:annotation:reachable",
      "http:annotation:token-name",
      "http:annotation:unique",
      "http:params:compared-as-numbers",
      "http:params:not-expected",
      "http:params:orphan-refused",
      "http:params:safe-integers",
      "http:params:validated",
    },
  },
  {
    reason = "no listing has a second page",
    is_there = function(_, record)
      return record.has_pages
    end,
    requirements = { "caching:hints:one-scope-for-all-pages" },
  },
  {
    reason = "no resource or template has a file URI",
    is_there = function(text)
      return text:lower():find('"uri%a*":"file:') or text:find('"uriTemplate":"{')
    end,
    requirements = { "resources:read:stays-in-root" },
  },
  {
    reason = "no tool's schema refers to another document",
    is_there = has('"%$%a*[rR]ef":"[^#]'),
    requirements = { "schema:reference:not-fetched", "schema:reference:unresolved-rejected" },
  },
  {
    reason = "no tool's schema names draft 7",
    is_there = has("json%-schema%.org/draft%-07/"),
    requirements = { "schema:dialect:declared-applies" },
  },
  {
    reason = "no tool's schema names an unknown dialect",
    is_there = has_unknown_dialect,
    requirements = { "schema:dialect:unsupported-is-error" },
  },
}

---@param job Job
---@param subject Subject
---@param record OfferRecord
---@return { reason: string, requirements: string[] }[]? lacking nil unless the listings can tell
return function(job, subject, record)
  local can_tell = catalogue.has_version(SINCE, job.catalogue) and record.offers[1] and not subject.locked
  for _, offer in ipairs(record.offers) do
    can_tell = can_tell and not offer.incomplete and not values.get(subject.fixtures, offer.revisions[1], 1)
  end
  local text, lacking = can_tell and json.encode(record.offers), {}
  for _, feature in ipairs(text and FEATURES or {}) do
    if
      not feature.is_there(text --[[@as string]], record)
    then
      table.insert(lacking, { reason = feature.reason, requirements = feature.requirements })
    end
  end
  return lacking[1] and lacking or nil
end
