local exclusions = require("peers.client.exclusions")
local samples = require("scenarios.lib.samples")

local ABSENT, MOST_OF_EACH = "mcpspar-absent", 6
local OF_A_SEARCH = { "?", "{&", "{q}", "query", "search", "find", "filter", "pattern", "keyword" }

---@param uri any one that is listed
---@return table? params for another in its folder, or of its scheme
local function sibling_of(uri)
  local folder = type(uri) == "string" and not samples.is_on_the_web(uri) and uri:match("^[^?#]*[/:]")
  return folder and { uri = folder .. ABSENT } or nil
end

---What a search finds exists whatever the words are, and may be empty.
---@param template any
---@return string? start of its URIs, if it looks like one
local function search_of(template)
  local text = tostring(values.get(template, "uriTemplate"))
  for _, sign in ipairs(OF_A_SEARCH) do
    if text:lower():find(sign, 1, true) then
      return text:match("^[^{]*")
    end
  end
end

-- A template may give content for any name, so only an empty list shows that nothing was found.
return scenario {
  title = "A resource is read that hardly exists, through each template and beside those that are listed",
  since = "2024-11-05",
  needs = { "resources" },
  added = 3,
  circumstances = false,
  checks = { "resources:read:missing-32002", "resources:read:missing-never-empty" },
  run = function(t)
    local client, seen, searches = t:client(), {}, {}
    local function first_page(method, member, make)
      local entries = client:entries_of(client:request(method), member)
      return samples.take(entries, function(entry)
        local params = make(entry)
        local is_new = params and not seen[params.uri] and not exclusions.covers(client.excluded, params.uri)
        seen[is_new and params.uri or false] = true
        return is_new and params or nil
      end, MOST_OF_EACH)
    end
    local templated = first_page("resources/templates/list", "resourceTemplates", function(template)
      searches[#searches + 1] = search_of(template)
      local params = samples.expand(template, ABSENT)
      return params and params.uri:find(ABSENT, 1, true) and params or nil
    end)
    local siblings = first_page("resources/list", "resources", function(resource)
      return sibling_of(values.get(resource, "uri"))
    end)

    for _, params in ipairs(table.move(siblings, 1, #siblings, #templated + 1, templated)) do
      local read = client:obtain("resources/read", params)
      local is_search = values.filter(searches, function(start)
        return params.uri:sub(1, #start) == start
      end)[1]
      local is_empty = not is_search and values.same(values.get(read.result, "contents"), json.array())
      if is_empty or read.error then
        t:check("resources:read:missing-never-empty", read)
          :that(not is_empty, "an error", "a result with no contents")
      end
      if is_empty then
        t:check("resources:read:missing-32002"):refused(read, protocol.RESOURCE_NOT_FOUND)
      end
    end
  end,
}
