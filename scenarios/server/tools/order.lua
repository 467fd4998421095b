local walks = require("scenarios.lib.walks")

local LISTINGS = 3

local function sorted(keys)
  local copy = json.array()
  for i, key in ipairs(keys) do
    copy[i] = tostring(key)
  end
  table.sort(copy)
  return copy
end

return scenario {
  title = "The tools are listed several times, on two connections",
  needs = { "tools" },
  checks = { "tools:list:stable-order" },
  run = function(t)
    local first
    for _, is_fresh in ipairs({ false, true }) do
      local client = t:client({ fresh = is_fresh })
      for _ = 1, LISTINGS do
        local walk = walks.follow(client, "tools/list")
        t:control(walk.last)
        if not walk.keys[2] then
          t:skip("needs a server with two tools or more")
        elseif first and values.same(sorted(walk.keys), sorted(first.keys)) then
          t:check("tools:list:stable-order", first.last, walk.last):equal(walk.keys, first.keys, "the order")
        else
          first = walk
        end
      end
      client:close()
    end
  end,
}
