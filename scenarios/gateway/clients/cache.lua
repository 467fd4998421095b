local gateways = require("scenarios.lib.gateways")

local PRIVATE = { ttlMs = 600000, cacheScope = "private" }

---@param t GatewayContext
---@param name string
---@return GatewayUser
local function user_with_token(t, name)
  local headers = values.filter(t.job.headers, function(header)
    return not header:lower():find("^authorization:")
  end)
  table.insert(headers, "Authorization: Bearer mcpspar-token-of-" .. name)
  local trial = t:client({ headers = headers, handshake = false })
  local hello = protocol.is_modern(t.revision) and trial:request("server/discover") or trial:initialize()
  if hello.status == 401 or hello.status == 403 then
    t:skip("needs a gateway that takes a second access token, and it refuses a made-up one")
  end
  return gateways.user(t, { headers = headers })
end

return scenario {
  title = "Two clients with different tokens ask for the same thing, which the upstream marks as private",
  since = "2024-11-05",
  transport = "http",
  added = 3,
  cases = gateways.ERAS,
  checks = { "gateway:cache:private-not-shared" },
  ---@param t GatewayContext
  run = function(t, case)
    local server = gateways.server(t, case)
    if server.era ~= "modern" then
      t:not_applicable("only a modern upstream marks a result as private")
    end
    local has_own = table.concat(t.job.headers, "\n"):lower():find("authorization:")
    local first = has_own and gateways.user(t) or user_with_token(t, "the-first")
    local second = user_with_token(t, "the-second")
    local reads = {
      ["tools/list"] = function(stamp)
        return { tools = { values.merge(gateways.tool(stamp).listed, { name = gateways.TOOL }) } }
      end,
      ["resources/read"] = first.offered.resources and function(stamp)
        return { contents = { { uri = gateways.RESOURCE, text = stamp } } }
      end,
    }

    for _, method in ipairs(values.keys(reads)) do
      local params = { uri = method == "resources/read" and first:resource() or nil }
      local function read(user, stamp)
        return user:exchange(method, params, values.merge(PRIVATE, reads[method](stamp)))
      end
      local own, fetched = read(first, "private-to-the-first")
      local other, fetched_again = read(second, "private-to-the-second")
      -- A listing that the gateway fetched for itself is nobody's.
      if t:control(own).response.raw:find("private-to-the-first", 1, true) then
        t:check(
          "gateway:cache:private-not-shared",
          gateways.of("the first client", own),
          fetched,
          gateways.of("the second client", t:control(other)),
          fetched_again
        ):that(
          not other.response.raw:find("private-to-the-first", 1, true),
          ("the second client's %s is fetched for it"):format(method),
          "the private result of the first came out at the second client"
        )
      end
    end
  end,
}
