local exclusions = require("peers.client.exclusions")
local host = require("native.host")
local samples = require("scenarios.lib.samples")
local walks = require("scenarios.lib.walks")

local AS_LISTED = "resources:read:as-listed"
local MOST_OF_A_KIND, MOST_RESOURCES, MOST_TEMPLATES = 3, 12, 6
local NOT_FOUND = { protocol.INVALID_PARAMS, protocol.RESOURCE_NOT_FOUND }
-- What an SDK lists when it was told no type.
local DEFAULT_TYPES = { "text/plain", "application/octet-stream" }

---Resources differ in kind by their media type, and by what a server may trip over.
---@param t Context
---@param resource any
local function kind_of(t, resource)
  local kind, uri = tostring(values.get(resource, "mimeType")), tostring(values.get(resource, "uri"))
  for _, sign in ipairs(t:catalogue_has(3) and { "%%", "[?#]", "%u" } or {}) do
    kind = kind .. (uri:find(sign) and sign or "")
  end
  return kind
end

---@param media_type any
local function essence_of(media_type)
  return type(media_type) == "string" and media_type:lower():match("^[^; \t]+") or nil
end

---@param item table
---@return integer? bytes
---@return table miscounts the sizes that careless code would give
local function sizes_of(item)
  if type(item.text) == "string" then
    local characters, beyond_16_bits = utf8.len(item.text) or 0, select(2, item.text:gsub("[\xF0-\xF4]", ""))
    return #item.text, { characters, characters + beyond_16_bits }
  end
  local bytes = type(item.blob) == "string" and host.unbase64(item.blob)
  return bytes and #bytes or nil, { bytes and #item.blob or nil }
end

---@param check Check
---@param listed any
---@param contents any[]
local function check_contents(check, listed, contents)
  local item = not contents[2] and values.get(contents, 1, "uri") == listed.uri and contents[1] or {}
  local listed_type, read_type = essence_of(listed.mimeType), essence_of(item.mimeType)
  if listed_type and read_type and not values.has(DEFAULT_TYPES, listed_type) then
    check:equal(read_type, listed_type, "as it is listed, the mimeType")
  end
  local bytes, miscounts = sizes_of(item)
  if values.has(miscounts, listed.size) then
    check:equal(listed.size, bytes, "the listed size")
  end
end

---@param t Context
---@param client Client
---@param listed any
---@param read Call
local function check_as_listed(t, client, listed, read)
  local function is_missing(call)
    return values.has(NOT_FOUND, values.get(call.error, "code"))
  end
  local uri = listed.uri
  local is_readable = not (
    samples.is_on_the_web(uri)
    or uri:find("/$")
    or tostring(listed.mimeType):find("^inode/")
  )
  if read.ok then
    check_contents(
      t:check(AS_LISTED):succeeded(read),
      listed,
      values.array(values.get(read.result, "contents"))
    )
  elseif
    is_readable
    and is_missing(read)
    and values.has(walks.follow(client, "resources/list").keys, uri)
  then
    local again = client:obtain("resources/read", { uri = uri })
    t:check(AS_LISTED, again)
      :that(not is_missing(again), "the contents of " .. values.show(uri), again:describe())
  end
end

return scenario {
  title = "Some resources of each media type are read, and some that are made from templates",
  since = "2024-11-05",
  needs = { "resources" },
  checks = { AS_LISTED },
  run = function(t)
    local client, taken, listed = t:client(), {}, {}
    local function read_if_new(resource)
      local kind = kind_of(t, resource)
      taken[kind] = (taken[kind] or 0) + 1
      local params = taken[kind] <= MOST_OF_A_KIND and samples.read(resource) or nil
      listed[#listed + 1] = params and resource
      return params
    end
    local all = samples.take(walks.follow(client, "resources/list").entries, read_if_new, MOST_RESOURCES)
    for i, read in ipairs(samples.request_all(t, client, "resources/read", all)) do
      if t:catalogue_has(3) then
        check_as_listed(t, client, listed[i], read)
      end
    end
    local templates = walks.follow(client, "resources/templates/list").entries
    for _, params in ipairs(samples.take(templates, samples.expand, MOST_TEMPLATES)) do
      if not exclusions.covers(client.excluded, params.uri) then
        client:obtain("resources/read", params)
      end
    end
  end,
}
