-- The "compare" job: the changes between two records of what a server offers, the worst first.
local entries = require("harness.lua.commands.compare.entries")
local json = require("native.json")
local listings = require("harness.lua.mcp.listings")
local protocol = require("harness.lua.mcp.protocol")
local values = require("harness.lua.core.values")
local wording = require("harness.lua.commands.compare.wording")

---As harness/results/offer.h has it. Each listing is a member too.
---@class Offer
---@field transport string
---@field revisions string[]
---@field capabilities table
---@field instructions? string
---@field incomplete? table<string, string>

---@alias Class "breaking"|"undecided"|"compatible"|"added"|"changed"

---@class Change
---@field class? Class
---@field kind? string
---@field name? string
---@field pointer? string into the definition
---@field message string
---@field example? any
---@field old? any
---@field new? any
---@field revisions? string[] where it shows, if not at all that were compared

local CLASSES = { "breaking", "undecided", "compatible", "added", "changed" }
local KINDS = { tools = "tool", prompts = "prompt", resources = "resource", resourceTemplates = "template" }

---@param offers Offer[]
---@param listing Listing
---@return table<string, table[]> definitions by name; shards may have seen several
---@return string? gap why they may not be all
local function gather(offers, listing)
  local definitions, gap, is_whole = {}, nil, false
  for _, offer in ipairs(offers) do
    local reason = values.get(offer, "incomplete", listing.member)
      or values.get(offer, "incomplete", "capabilities")
      or json.type(offer[listing.member]) ~= "array" and "the results lack it"
    gap, is_whole = gap or reason, is_whole or not reason
    for _, entry in ipairs(values.array(offer[listing.member])) do
      local name = values.get(entry, listing.key)
      if type(name) == "string" then
        definitions[name] = definitions[name] or {}
        table.insert(definitions[name], entry)
      end
    end
  end
  return definitions, not is_whole and tostring(gap) or nil
end

---@alias Tell fun(kind: string, name: string?, change: Change)

---@param listing Listing
---@param old Offer[]
---@param new Offer[]
---@param tell Tell
local function compare_listing(listing, old, new, tell)
  local before, old_gap = gather(old, listing)
  local after, new_gap = gather(new, listing)
  local gaps = { old = old_gap, new = new_gap }
  for _, side in ipairs(values.keys(gaps)) do
    local message = ("the %s results lack the end of it: %s"):format(side, values.clip(gaps[side]))
    tell("listing", listing.method, { class = "undecided", message = message })
  end
  local kind = KINDS[listing.member]
  for _, name in ipairs(values.keys(values.merge(before, after))) do
    if not after[name] then
      local message = new_gap and "not among those that were read" or "removed"
      tell(kind, name, { class = new_gap and "undecided" or "breaking", message = message })
    elseif not before[name] then
      tell(
        kind,
        name,
        { class = "added", message = old_gap and "not among those that were read before" or "new" }
      )
    end
    for _, is in ipairs(before[name] and after[name] or {}) do
      local unchanged = values.filter(before[name], function(was)
        return values.same(was, is)
      end)
      for _, was in ipairs(unchanged[1] and { unchanged[1] } or before[name]) do
        for _, change in ipairs(entries.compare(listing, was, is)) do
          tell(kind, name, change)
        end
      end
    end
  end
end

---@param old Offer[]
---@param new Offer[]
---@param tell Tell
local function compare_greetings(old, new, tell)
  -- Its listings are then undecided.
  if values.get(old[1].incomplete, "capabilities") or values.get(new[1].incomplete, "capabilities") then
    return
  end
  for _, change in ipairs(entries.compare_capabilities(old[1].capabilities, new[1].capabilities)) do
    tell("capability", change.name, change)
  end
  local before, after = old[1].instructions, new[1].instructions
  if before ~= after then
    tell(
      "server",
      nil,
      { class = "changed", message = wording("instructions", before, after), old = before, new = after }
    )
  end
end

---@param offers Offer[]
---@return table<string, table<string, Offer[]>> offers by revision and transport
local function index(offers)
  local by_revision = {}
  for _, offer in ipairs(offers) do
    for _, revision in ipairs(values.array(offer.revisions)) do
      local by_transport, transport = by_revision[revision] or {}, tostring(offer.transport)
      by_revision[revision], by_transport[transport] = by_transport, by_transport[transport] or {}
      table.insert(by_transport[transport], offer)
    end
  end
  return by_revision
end

---@class Pairing
---@field old Offer[]
---@field new Offer[]
---@field revisions table<string, true>
---@field is_of_one_era boolean capabilities of different eras cannot be compared

---What a client got before, with what it gets now: at its revision, and on its transport if that was run.
---With no revision in common, the newest of each stand for them.
---@param before table<string, table<string, Offer[]>>
---@param after table<string, table<string, Offer[]>>
---@param common string[]
---@return Pairing[] pairings each once, whatever the number of its revisions
local function pair_up(before, after, common)
  local pairings, by_key = {}, {}
  local old_revisions, new_revisions = values.keys(before), values.keys(after)
  for _, revision in ipairs(common[1] and common or { new_revisions[1] and old_revisions[#old_revisions] }) do
    local counterpart = common[1] and revision or new_revisions[#new_revisions]
    for _, transport in ipairs(values.keys(before[revision])) do
      local old, offered = before[revision][transport], after[counterpart]
      local new, key = offered[transport] or offered[values.keys(offered)[1]], ""
      for _, offer in ipairs(table.move(new, 1, #new, #old + 1, values.merge(old))) do
        key = key .. tostring(offer)
      end
      if not by_key[key] then
        local is_of_one_era = revision == counterpart
          or protocol.is_known(revision)
            and protocol.is_known(counterpart)
            and protocol.is_modern(revision) == protocol.is_modern(counterpart)
        by_key[key] = { old = old, new = new, revisions = {}, is_of_one_era = is_of_one_era }
        pairings[#pairings + 1] = by_key[key]
      end
      by_key[key].revisions[revision] = true
    end
  end
  return pairings
end

---@param job { before: Offer[], after: Offer[] }
---@return { changes: Change[] }
return function(job)
  local before, after = index(job.before), index(job.after)
  local found, shown_at, by_key, common = {}, {}, {}, {}
  for _, revision in ipairs(values.keys(values.merge(before, after))) do
    local class = not after[revision] and "breaking" or not before[revision] and "added"
    local message = after[revision] and "now spoken" or "no longer spoken"
    found[#found + 1] = class and { class = class, kind = "revision", name = revision, message = message }
      or nil
    common[#common + 1] = not class and revision or nil
  end
  for _, pairing in ipairs(pair_up(before, after, common)) do
    local function tell(kind, name, change)
      change.kind, change.name = kind, name
      local key = json.encode(change)
      found[#found + 1] = not by_key[key] and change or nil
      by_key[key] = by_key[key] or change
      shown_at[by_key[key]] = values.merge(shown_at[by_key[key]], pairing.revisions)
    end
    if pairing.is_of_one_era then
      compare_greetings(pairing.old, pairing.new, tell)
    end
    for _, listing in ipairs(listings.ALL) do
      compare_listing(listing, pairing.old, pairing.new, tell)
    end
  end
  local changes = json.array()
  for _, class in ipairs(CLASSES) do
    for _, change in ipairs(found) do
      local revisions = values.keys(shown_at[change] or {})
      change.revisions = revisions[1] and #revisions < #common and revisions or nil
      changes[#changes + 1] = change.class == class and change or nil
    end
  end
  return { changes = changes }
end
