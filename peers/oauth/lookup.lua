-- Fetches the documents that a server under test points to. Only the origin that the user gave is
-- contacted, and those that --allow-origin names; no header of the user's goes to the latter.
local fetch = require("peers.oauth.fetch")
local resource_urls = require("harness.lua.mcp.oauth.resource_urls")
local url = require("harness.lua.core.url")
local values = require("harness.lua.core.values")

local MOST_REDIRECTS = 3

---@class Found
---@field answer? Fetched the last
---@field document? table
---@field withheld? string an origin that it pointed to, and that was not contacted

local lookup = {}

---@param job Job
---@param origin string
---@return boolean
function lookup.is_allowed(job, origin)
  for _, given in ipairs({ job.url, table.unpack(job.origins) }) do
    if values.get(url.parse(given), "origin") == origin then
      return true
    end
  end
  return false
end

---@param prober Prober
---@param address string
---@param redirects? integer
---@return Found
function lookup.document(prober, address, redirects)
  local t, parts = prober.t, url.parse(address)
  if not parts then
    return {}
  elseif not lookup.is_allowed(t.job, parts.origin) then
    t:note("not fetched, since it is on another origin: " .. address)
    return { withheld = parts.origin }
  end
  local is_home = parts.origin == values.get(url.parse(t.job.url), "origin")
  local answer = fetch(t.recorder, parts.origin .. parts.path .. parts.query, {
    headers = values.merge(is_home and prober.headers or nil, { Accept = "application/json" }),
    timeout_ms = t.timeout_ms,
    retries = t.retries,
    -- Detection looks for metadata on every server, and a gateway may have nothing behind that path.
    is_optional = not t.job.subject,
  })
  local location = answer.status and answer.status // 100 == 3 and answer.headers.location
  redirects = redirects or MOST_REDIRECTS
  if location and redirects > 0 then
    local is_relative = location:find("^/[^/]") ~= nil
    local further =
      lookup.document(prober, is_relative and parts.origin .. location or location, redirects - 1)
    further.answer = further.answer or answer
    return further
  end
  return {
    answer = answer,
    document = answer.status == 200 and values.is_object(answer.value) and answer.value or nil,
  }
end

---Looks where a client would. If the challenge points to where mcpspar may not go, the well-known
---addresses may still have it.
---@param prober Prober
---@param refusal? Answer
---@return Found
function lookup.resource_metadata(prober, refusal)
  local pointer = values.get(refusal, "challenge", "resource_metadata")
  local found = pointer and lookup.document(prober, pointer) or {}
  if pointer and not found.withheld then
    return found
  end
  for _, place in ipairs(resource_urls.of_resource_metadata(assert(prober.t.job.url))) do
    local withheld = found.withheld
    found = lookup.document(prober, place)
    if found.document then
      break
    end
    found.withheld = withheld or found.withheld
  end
  return found
end

return lookup
