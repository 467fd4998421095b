local calls = require("scenarios.lib.calls")
local exclusions = require("peers.client.exclusions")
local further = require("scenarios.lib.further")
local walks = require("scenarios.lib.walks")

---The official suite's fixtures that every revision has, and the request that uses one.
local FIXTURES = {
  tools = {
    method = "tools/call",
    "test_embedded_resource",
    "test_image_content",
    "test_multiple_content_types",
    "test_tool_with_progress",
  },
  prompts = {
    method = "prompts/get",
    arguments = {
      test_prompt_with_arguments = { arg1 = "1", arg2 = "2" },
      test_prompt_with_embedded_resource = { resourceUri = "test://made-up" },
    },
    "test_prompt_with_arguments",
    "test_prompt_with_embedded_resource",
    "test_prompt_with_image",
    "test_simple_prompt",
  },
  resources = {
    method = "resources/read",
    "test://static-binary",
    "test://static-text",
    "test://watched-resource",
  },
}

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
  if walk.pages[2] and further.is_due(t) then
    -- Somebody else may begin the listing anew at any time.
    client:request(method)
  end
  for _, page in ipairs({ walk.pages[2], walk.pages[3] and walk.last }) do
    local again = client:request(method, { cursor = page.sent.params.cursor })
    local is_same = again.ok and values.same(walks.keys_of(again), walks.keys_of(page))
    if is_same or values.same(walks.follow(client, method).keys, walk.keys) then
      t:check("pagination:cursor:stable", page):succeeded(again):that(is_same, "the same page", "another")
    end
  end
end

---An entry that falls between two pages shows only if it is known to exist.
---@param t Context
---@param client Client
---@param listing Listing
---@param walk Walk
local function look_for_lost(t, client, listing, walk)
  local fixtures = t:has_fixture("test_simple_text") and t:is_fixture_server() and FIXTURES[listing.member]
    or {}
  for _, key in ipairs(fixtures) do
    if not (values.has(walk.keys, key) or exclusions.covers(client.excluded, key) or t:stand_in(key)) then
      local params = { [listing.key] = key, arguments = values.get(fixtures.arguments, key) }
      local used = client:obtain(fixtures.method, params, { deliberate = true })
      t:check("pagination:listing:complete", walk.last, used)
        :that(
          not calls.worked(used),
          key .. " on one of the pages, since it is served",
          "a listing without it"
        )
    end
  end
end

return scenario {
  title = "Each listing is followed to its last page, and its cursors are used again",
  since = "2024-11-05",
  checks = {
    "pagination:cursor:stable",
    "pagination:listing:complete",
    "pagination:listing:ends",
    "pagination:listing:no-duplicates",
  },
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
      if walk.is_whole and walk.pages[2] and further.is_due(t) then
        look_for_lost(t, client, listing, walk)
      end
    end
  end,
}
