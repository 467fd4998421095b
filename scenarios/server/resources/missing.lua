local content = require("requirements.lib.content")
local probes = require("scenarios.lib.probes")
local samples = require("scenarios.lib.samples")
local walks = require("scenarios.lib.walks")

local UNHEARD_OF = "mcpspar-absent://no/such/resource"

---A longer query, or a longer fragment, may well name something.
---@param uri any one that is listed
---@return string?
local function near_miss_of(uri)
  local is_plain = type(uri) == "string" and not uri:find("[?#]") and not samples.is_on_the_web(uri)
  return is_plain and uri .. "-mcpspar-absent" or nil
end

---A server may want input, or leave, before it looks.
---@param read Call
---@return boolean
local function has_looked(read)
  local wants_input = read.ok and not content.is_final(read)
    or values.get(read.error, "code") == protocol.MISSING_CAPABILITY
  return not wants_input and not probes.is_forbidden(read)
end

return scenario {
  title = "A resource is read that does not exist: of an unknown scheme, or beside one that does",
  since = "2024-11-05",
  needs = { "resources" },
  official = { "sep-2164-resource-not-found" },
  checks = {
    "resources:read:missing-32002",
    "resources:read:missing-32602",
    "resources:read:missing-never-empty",
  },
  run = function(t)
    local client = t:client()
    local listed = t:control(client:request("resources/list"))
    local templates = walks.follow(client, "resources/templates/list").keys
    local near_miss = near_miss_of(values.get(client:entries_of(listed, "resources"), 1, "uri"))

    for _, uri in ipairs({ UNHEARD_OF, near_miss }) do
      local read = not samples.could_match(templates, uri)[1]
        and client:obtain("resources/read", { uri = uri })
      local contents = read and values.get(read.result, "contents")
      -- A server may have more than it lists.
      if read and has_looked(read) and not (uri == near_miss and values.get(contents, 1)) then
        t:check("resources:read:missing-32602"):refused(read, protocol.INVALID_PARAMS)
        t:check("resources:read:missing-32002"):refused(read, protocol.RESOURCE_NOT_FOUND)
        t:check("resources:read:missing-never-empty", read)
          :that(not values.same(contents, json.array()), "an error", "a result with no contents")
      end
    end
    if not t.has_checked then
      t:skip("needs a URI that none of the server's templates could match, and leave to read it")
    end
  end,
}
