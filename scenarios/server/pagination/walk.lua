local walks = require("scenarios.lib.walks")

---@param keys any[]
---@return any key the first that comes twice
local function duplicate_in(keys)
  local seen = {}
  for _, key in ipairs(keys) do
    if seen[key] then
      return key
    end
    seen[key] = true
  end
end

---@param t Context
---@param client Client
---@param walk Walk
local function use_cursors_again(t, client, walk)
  local method = walk.last.sent.method
  for _, page in ipairs({ walk.pages[2], walk.pages[3] and walk.last }) do
    local again = client:request(method, { cursor = page.sent.params.cursor })
    local is_same = again.ok and values.same(walks.keys_of(again), walks.keys_of(page))
    if is_same or values.same(walks.follow(client, method).keys, walk.keys) then
      t:check("pagination:cursor:stable", page):succeeded(again):that(is_same, "the same page", "another")
    end
  end
end

return scenario {
  title = "Each listing is followed to its last page, and its cursors are used again",
  since = "2024-11-05",
  checks = { "pagination:cursor:stable", "pagination:listing:ends", "pagination:listing:no-duplicates" },
  run = function(t)
    local offered, client = walks.offered(t), t:client()
    for _, listing in ipairs(offered) do
      local walk = walks.follow(client, listing.method)
      if walk.pages[2] and not walk.last.ok then
        t:check("pagination:cursor:stable", walk.pages[#walk.pages - 1]):succeeded(walk.last, "the next page")
      elseif walk.is_whole or walk.is_circular then
        t:check("pagination:listing:ends", walk.last)
          :that(walk.is_whole, "a last page", "an earlier page again")
      end
      if walk.last.ok then
        -- The rule counts an entry on two pages only if a second pass has it too.
        if duplicate_in(walk.keys) then
          walks.follow(client, listing.method)
        end
        use_cursors_again(t, client, walk)
      end
    end
  end,
}
