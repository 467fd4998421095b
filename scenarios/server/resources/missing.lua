local content = require("scenarios.lib.content")
local samples = require("scenarios.lib.samples")
local walks = require("scenarios.lib.walks")

local UNHEARD_OF = "mcpspar-absent://no/such/resource"

---@param uri string
---@param templates any[]
---@return boolean
local function could_match(uri, templates)
  for _, template in ipairs(templates) do
    local start = tostring(template):match("^[^{]*")
    if uri:sub(1, #start) == start then
      return true
    end
  end
  return false
end

return scenario {
  title = "A resource is read that does not exist: of an unknown scheme, or beside one that does",
  since = "2024-11-05",
  needs = { "resources" },
  official = { "sep-2164-resource-not-found" },
  run = function(t)
    local client = t:client()
    local listed = t:control(client:request("resources/list"))
    local templates = walks.follow(client, "resources/templates/list").keys
    local first = walks.keys_of(listed)[1]
    local near_miss = type(first) == "string"
      and not samples.is_on_the_web(first)
      and first .. "-mcpspar-absent"

    for _, uri in ipairs({ UNHEARD_OF, near_miss or nil }) do
      local read = not could_match(uri, templates) and client:request("resources/read", { uri = uri })
      local contents = read and values.get(read.result, "contents")
      -- A server may have more than it lists, and may want input before it looks.
      local may_exist = (read and read.ok and not content.is_final(read))
        or (uri == near_miss and values.get(contents, 1))
      if read and not may_exist then
        t:check("resources:read:missing-32602"):refused(read, protocol.INVALID_PARAMS)
        t:check("resources:read:missing-32002"):refused(read, protocol.RESOURCE_NOT_FOUND)
        t:check("resources:read:missing-never-empty", read)
          :that(not values.same(contents, json.array()), "an error", "a result with no contents")
      end
    end
    if not t.has_checked then
      t:skip("needs a URI that none of the server's templates could match")
    end
  end,
}
