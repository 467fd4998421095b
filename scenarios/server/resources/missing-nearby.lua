local exclusions = require("peers.client.exclusions")
local samples = require("scenarios.lib.samples")
local walks = require("scenarios.lib.walks")

local NOT_FOUND, NEVER_EMPTY = "resources:read:missing-32002", "resources:read:missing-never-empty"
local TEMPLATE = "resources:read:template-never-empty"
local ABSENT, MOST_OF_EACH = "mcpspar-absent", 6
local OF_A_SEARCH = { "?", "{&", "{q}", "query", "search", "find", "filter", "pattern", "keyword" }

---@param uri any one that is listed
---@return table? params for another in its folder, or of its scheme
local function sibling_of(uri)
  local folder = type(uri) == "string" and not samples.is_on_the_web(uri) and uri:match("^[^?#]*[/:]")
  return folder and { uri = folder .. ABSENT } or nil
end

---@param template any
---@return boolean
local function looks_like_search(template)
  return values.filter(OF_A_SEARCH, function(sign)
    return tostring(template):lower():find(sign, 1, true)
  end)[1] ~= nil
end

---@param client Client
---@param template any
---@param listed any[] the URIs of resources
---@return boolean whether it gives a document of its own for another value
local function gives_documents(client, template, listed)
  local pattern = tostring(template):gsub("[^%w{}]", "%%%0"):gsub("%b{}", ".+")
  local known = values.filter(listed, function(uri)
    return type(uri) == "string" and uri:find("^" .. pattern .. "$")
  end)[1]
  local uri = known or values.get(samples.expand({ uriTemplate = template }), "uri")
  return uri ~= nil
    and not exclusions.covers(client.excluded, uri)
    and values.get(client:obtain("resources/read", { uri = uri }).result, "contents", 1, "uri") == uri
end

---@param t Context
---@param id string
---@param read Call that met with an error, or with an empty list
local function check_refused(t, id, read)
  t:check(id, read):that(read.error, "an error", "a result with no contents")
end

-- What a template makes of a name may exist and be empty, as a search or a folder may. So a name is taken
-- not to exist only if no template could match it, or if it stands where a file or a document would.
return scenario {
  title = "A resource is read that hardly exists, through each template and beside those that are listed",
  since = "2024-11-05",
  needs = { "resources" },
  added = 3,
  circumstances = false,
  checks = { NOT_FOUND, NEVER_EMPTY, TEMPLATE },
  run = function(t)
    local client, seen = t:client(), {}
    local templates = walks.follow(client, "resources/templates/list").keys
    local listed = walks.keys_of(client:request("resources/list"))
    local function first_of(keys, make)
      return samples.take(keys, function(key)
        local params = not exclusions.covers(client.excluded, key) and make(key) or nil
        if params and not seen[params.uri] and not exclusions.covers(client.excluded, params.uri) then
          seen[params.uri] = true
          return params
        end
      end, MOST_OF_EACH)
    end
    local templated = first_of(templates, function(template)
      local params = samples.expand({ uriTemplate = template }, ABSENT)
      return params and params.uri:find(ABSENT, 1, true) and params or nil
    end)
    local siblings = first_of(listed, sibling_of)

    for _, params in ipairs(values.join(templated, siblings)) do
      local read, matching =
        client:obtain("resources/read", params), samples.could_match(templates, params.uri)
      local is_empty = values.same(values.get(read.result, "contents"), json.array())
      local is_search = values.filter(matching, looks_like_search)[1]
      if read.error or is_empty and not is_search then
        local is_missing = read.error
          or not matching[1]
          or params.uri:find("^file:")
          or gives_documents(client, matching[1], listed)
        if is_missing then
          check_refused(t, NEVER_EMPTY, read)
        end
        if matching[1] and (read.error or not is_missing) then
          check_refused(t, TEMPLATE, read)
        elseif is_empty then
          t:check(NOT_FOUND):refused(read, protocol.RESOURCE_NOT_FOUND)
        end
      end
    end
  end,
}
