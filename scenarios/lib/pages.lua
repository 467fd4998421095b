-- Serving a client a listing in pages, and playing the application that wants all of it.
local json = require("native.json")
local listings = require("harness.lua.mcp.listings")
local protocol = require("harness.lua.mcp.protocol")
local values = require("harness.lua.core.values")

local pages = {}

local MOST_PAGES = 50

---@class Page
---@field size? integer by default 1
---@field cursor? string that leads to it; the first has none
---@field ttl_ms? integer

---@param listing Listing
---@param number integer
---@return table
local function entry(listing, number)
  local made =
    { name = "entry_" .. number, inputSchema = listing.member == "tools" and { type = "object" } or nil }
  made[listing.key] = made[listing.key] or ("test://entry/" .. number)
  return made
end

---@param server Server
---@param method string
---@param layout Page[]
---@param has_namesakes? boolean resources on different pages share their names
---@return string[] names of all the entries
function pages.serve(server, method, layout, has_namesakes)
  local listing, results, names = listings.BY_METHOD[method], {}, json.array()
  for i, page in ipairs(layout) do
    local entries = json.array()
    for j = 1, page.size or 1 do
      entries[j] = entry(listing, #names + 1)
      -- Only its URI tells a resource from another.
      entries[j].name = has_namesakes and listing.key ~= "name" and "entry_" .. j or entries[j].name
      names[#names + 1] = entries[j].name
    end
    results[page.cursor or false] =
      { [listing.member] = entries, nextCursor = values.get(layout, i + 1, "cursor"), ttlMs = page.ttl_ms }
  end
  server:on(method, function(call)
    local result = results[call.params.cursor ~= json.null and call.params.cursor or false]
    if result then
      call:result(result)
    else
      call:error(protocol.INVALID_PARAMS, { message = "There is no such cursor" })
    end
  end)
  return names
end

---@param server Server
---@param method string
---@param after? integer how many of its requests to leave out
---@return any[] cursors of the requests that came, with null for none
function pages.cursors(server, method, after)
  local cursors, calls = json.array(), server:received(method)
  for i = (after or 0) + 1, #calls do
    cursors[#cursors + 1] = calls[i].params.cursor or json.null
  end
  return cursors
end

---Lists, and follows any cursor that the SDK leaves to the application.
---@param connection Command
---@param method string
---@param is_optional? boolean a driver that does not support it does not end the scenario
---@return Command outcome of the last request
---@return string[]? names of the entries; nil if what the application got cannot be known
function pages.gather(connection, method, is_optional)
  local names, outcome, cursor = json.array(), nil, nil
  for _ = 1, MOST_PAGES do
    outcome = connection[is_optional and "try" or "request"](connection, method, { cursor = cursor })
    if outcome.hides_result or outcome.is_unreported then
      return outcome, nil
    end
    for _, listed in ipairs(values.array(values.get(outcome.result, listings.BY_METHOD[method].member))) do
      names[#names + 1] = values.get(listed, "name")
    end
    cursor = values.get(outcome.result, "nextCursor")
    if type(cursor) ~= "string" then
      break
    end
  end
  return outcome, names
end

---@param cursors any[] those that the client sent
---@param layout Page[]
---@param is_by_hand? boolean a person may stop at any page, where a program follows all or none
---@return boolean stopped short of the last page, with no wrong cursor
local function stopped_early(cursors, layout, is_by_hand)
  local position_of, furthest = { [json.null] = 1 }, 1
  for i = 2, #layout do
    position_of[layout[i].cursor] = i
  end
  for _, cursor in ipairs(cursors) do
    furthest = math.max(furthest, position_of[cursor] or math.huge)
  end
  return furthest < #layout and (is_by_hand or furthest == 1)
end

---@param check Check
---@param cursors any[] those that the client sent
---@param layout Page[]
local function check_cursors(check, cursors, layout)
  for i = 2, #layout do
    local cursor = layout[i].cursor
    check:value(
      values.has(cursors, cursor),
      "a request with the cursor " .. values.show(cursor),
      "cursors",
      cursors
    )
  end
end

---Checks that a client gets to each page by its cursor, and that all the entries reach the application.
---@param t Context
---@param check Check
---@param method string
---@param layout Page[]
---@param wants_all? boolean an application that stops after the first page has not chosen to
---@return Server
---@return Command connection
function pages.check_followed(t, check, method, layout, wants_all)
  local server = t:server()
  local listed = pages.serve(server, method, layout)

  local connection = t:control(t.subject:connect(server))
  local outcome, names = pages.gather(connection, method)
  if t.by_hand and layout[2] then
    t:wait(function()
      return values.has(pages.cursors(server, method), layout[#layout].cursor)
    end)
  end

  t:arrived(server:received(method)[1])
  local cursors = pages.cursors(server, method)
  if not names and stopped_early(cursors, layout, t.by_hand) and not wants_all then
    t:skip("needs a program that follows nextCursor")
  end
  check_cursors(check, cursors, layout)
  check:succeeded(outcome, "the listing")
  if names then
    check:equal(names, listed, "the entries")
  end
  return server, connection
end

---As `check_followed` for the tools, and then for each other listing that a driver can ask for.
---@param t Context
---@param check Check
---@param layout Page[]
function pages.check_all_followed(t, check, layout)
  local server, connection = pages.check_followed(t, check, "tools/list", layout)
  if t.served or t.circumstances or not t:catalogue_has(3) then
    return
  end
  for _, listing in ipairs(listings.ALL) do
    local method = listing.method
    if not check.broken and not server:received(method)[1] then
      local listed = pages.serve(server, method, layout, true)
      local outcome, names = pages.gather(connection, method, true)
      if names and server:received(method)[1] then
        check_cursors(check, pages.cursors(server, method), layout)
        check:succeeded(outcome, method):equal(names, listed, "the entries of " .. method)
      end
    end
  end
end

return pages
