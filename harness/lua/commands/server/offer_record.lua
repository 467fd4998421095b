-- The record of what a server offers, which its results keep: detection fills it in at each revision.
local Redactor = require("harness.lua.trace.redactor")
local json = require("native.json")
local listings = require("harness.lua.mcp.listings")
local protocol = require("harness.lua.mcp.protocol")
local secrets = require("harness.lua.trace.secrets")
local values = require("harness.lua.core.values")

-- Results have to stay of a size and a depth that can be read again.
local MOST_BYTES, MOST_DEPTH = 32 * 1024 * 1024, 900

---@class OfferRecord
---@field transport "http"|"stdio"
---@field offers Offer[]
---@field has_pages? boolean some listing has a second one
---@field given_up table<Listing, string> why a listing is not asked for again
local OfferRecord = {}
OfferRecord.__index = OfferRecord

---@param transport "http"|"stdio"
---@return OfferRecord
function OfferRecord.new(transport)
  return setmetatable({ transport = transport, offers = json.array(), given_up = {} }, OfferRecord)
end

---@param walk Walk
---@param listing Listing
---@return any[] entries those that --exclude names too, since that option is about using them
---@return string? gap why they may not be all
local function entries_of(walk, listing)
  local entries, bytes = json.array(), 0
  for i = 1, #walk.pages - (walk.is_circular and 1 or 0) do
    local page = walk.pages[i]
    local listed = values.get(page.result, listing.member)
    if i == 1 and values.get(page.error, "code") == protocol.METHOD_NOT_FOUND then
      return entries
    elseif json.type(listed) ~= "array" then
      return entries, ("page %d %s"):format(i, page.ok and "has no list" or "met with " .. page:describe())
    end
    local text = json.encode(listed)
    bytes = bytes + #text
    if bytes > MOST_BYTES or not json.decode(text, MOST_DEPTH) then
      return entries, ("page %d takes it beyond the size or the depth that results keep"):format(i)
    end
    table.move(listed, 1, #listed, #entries + 1, entries)
  end
  return entries, not walk.is_whole and "its pages do not come to an end" or nil
end

---Reads every listing that the server declares.
---@param client Client
---@param greeting any the result of initialize or of server/discover
---@return table<string, any[]> usable the entries that a scenario may use, by listing
function OfferRecord:add(client, greeting)
  local capabilities, instructions =
    values.get(greeting, "capabilities"), values.get(greeting, "instructions")
  local offer, usable, gaps = {}, {}, {}
  offer.transport, offer.capabilities = self.transport, values.object(capabilities)
  offer.instructions = type(instructions) == "string" and instructions or nil
  gaps.capabilities = not values.is_object(capabilities) and "the server did not say what they are" or nil
  for _, listing in ipairs(listings.ALL) do
    local member = listing.member
    offer[member], usable[member] = json.array(), {}
    if offer.capabilities[listing.capability] and self.given_up[listing] then
      gaps[member] = self.given_up[listing]
    elseif offer.capabilities[listing.capability] then
      local walk = client:walk(listing.method, member)
      usable[member], offer[member], gaps[member] = walk.entries, entries_of(walk, listing)
      self.has_pages = self.has_pages or walk.pages[2] ~= nil
      -- One that has no end costs a timeout at each revision. Fixtures are worth that, and resources not.
      local is_endless = walk.last.timed_out or walk.last.ok and not (walk.is_whole or walk.is_circular)
      if is_endless and listing.capability == "resources" then
        self.given_up[listing] = ("it was not asked for, since at %s %s"):format(
          client.revision,
          gaps[member]
        )
      end
    end
  end
  offer.incomplete = next(gaps) and gaps or nil
  for _, other in ipairs(self.offers) do
    if values.same(values.merge(offer, { revisions = other.revisions }), other) then
      other.revisions = values.filter(protocol.REVISIONS, function(revision)
        return revision == client.revision or values.has(other.revisions, revision)
      end)
      return usable
    end
  end
  offer.revisions = { client.revision }
  table.insert(self.offers, offer)
  return usable
end

---Every name here is the server's, so none is spared as the harness's own are. A fingerprint would
---differ from one run to the next, and show as a change.
---@param redactor Redactor
---@param value any
---@param key? any its name
---@return any
local function mask(redactor, value, key)
  if type(value) == "string" then
    local is_secret = type(key) == "string" and (secrets.is_name(key) or redactor.headers[key:lower()])
    return Redactor.without_fingerprints(is_secret and redactor.mask(value) or redactor:scrub_text(value))
  elseif type(value) ~= "table" or json.type(value) == "number" then
    return value
  end
  local copy = setmetatable({}, getmetatable(value))
  for name, member in pairs(value) do
    copy[mask(redactor, name)] = mask(redactor, member, name)
  end
  return copy
end

---@param redactor Redactor
---@return Offer[]
function OfferRecord:masked(redactor)
  local offers = json.array()
  for i, offer in ipairs(self.offers) do
    local own = { transport = offer.transport, revisions = offer.revisions }
    offers[i] = values.merge(redactor.is_off and offer or mask(redactor, offer), own)
  end
  return offers
end

return OfferRecord
