local content = require("requirements.lib.content")
local exclusions = require("peers.client.exclusions")
local further = require("scenarios.lib.further")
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

---What does not exist: a URI of an unknown scheme, and one that goes on from a listed URI or a template's.
---@param t Context
---@param client Client
---@param listed any
---@param templates any[]
---@return { uri: string, near?: string, template?: string }[]
local function absent_uris(t, client, listed, templates)
  local near_miss = near_miss_of(listed)
  local is_alike = near_miss and t:catalogue_has(3) and listed:find("://", 1, true)
  local all = { { uri = is_alike and listed:gsub("^[^:]*", "mcpspar-absent") or UNHEARD_OF } }
  all[2] = near_miss and { uri = near_miss, near = listed } or nil
  local of_templates = samples.take(further.is_due(t) and templates or {}, function(template)
    local near = tostring(template):find("}.*%w$")
      and values.get(samples.expand({ uriTemplate = template }), "uri")
    local uri = near and not exclusions.covers(client.excluded, near) and near_miss_of(near)
    return uri
        and not exclusions.covers(client.excluded, uri)
        and { uri = uri, near = near, template = template }
      or nil
  end, 1)
  all[#all + 1] = of_templates[1]
  return all
end

---A server may have more than it lists, but hardly a copy of the resource whose URI this one begins with.
---@param t Context
---@param client Client
---@param absent table
---@param read Call
local function may_exist(t, client, absent, read)
  local function data_of(call)
    local item = values.object(values.get(call.result, "contents", 1))
    return item.text or item.blob
  end
  return absent.near
    and values.get(read.result, "contents", 1)
    and not (
      t:catalogue_has(3)
      and data_of(read) == data_of(client:obtain("resources/read", { uri = absent.near }))
    )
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
    local first = values.get(client:entries_of(listed, "resources"), 1, "uri")
    for _, absent in ipairs(absent_uris(t, client, first, templates)) do
      local others = values.filter(samples.could_match(templates, absent.uri), function(template)
        return template ~= absent.template
      end)
      local read = not others[1] and client:obtain("resources/read", { uri = absent.uri })
      local contents = read and values.get(read.result, "contents")
      if read and has_looked(read) and not may_exist(t, client, absent, read) then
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
