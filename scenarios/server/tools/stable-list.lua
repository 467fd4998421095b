local probes = require("scenarios.lib.probes")

local CONNECTIONS = 3

---@return { order: string[], set: string[] }
local function listing(client)
  local order = json.array()
  for i, tool in ipairs(client:list("tools/list", "tools")) do
    order[i] = tostring(values.get(tool, "name"))
  end
  local set = json.array(values.merge(order))
  table.sort(set)
  return { order = order, set = set }
end

---Lists twice, makes every harmless request, and lists again.
local function visit(t)
  local client = t:client({ fresh = true })
  t:control(client:request("tools/list"))
  local listings = { listing(client), listing(client) }
  probes.each(t, function() end, client)
  listings[3] = listing(client)
  client:close()
  return listings
end

return scenario {
  title = "The tools are listed again, after other requests and on other connections",
  needs = { "tools" },
  run = function(t)
    local visits, side_effects, own_sets = {}, 0, 0
    for i = 1, CONNECTIONS do
      visits[i] = visit(t)
      local first, second, last = table.unpack(visits[i])
      local is_steady = values.same(first.set, second.set)
      local is_new = i == 1 or not values.same(first.set, visits[i - 1][3].set)
      side_effects = side_effects + (is_steady and not values.same(second.set, last.set) and 1 or 0)
      own_sets = own_sets + (is_steady and is_new and values.same(second.set, last.set) and 1 or 0)
    end
    local first = visits[1][1]
    t:check("tools:list:same-on-every-connection")
      :value(
        side_effects < CONNECTIONS,
        "the tools " .. values.show(first.set),
        "after other requests",
        visits[1][3].set
      )
      :value(
        own_sets < CONNECTIONS,
        "the tools " .. values.show(first.set),
        "on another connection",
        visits[2][1].set
      )

    local check = t:check("tools:list:stable-order")
    for _, listings in ipairs(visits) do
      for _, later in ipairs(listings) do
        if later ~= first and first.set[2] and values.same(later.set, first.set) then
          check:equal(later.order, first.order, "the order")
        end
      end
    end
  end,
}
