-- Reading resources, listed or made from a template.
local blocks = require("peers.blocks")
local json = require("native.json")
local protocol = require("harness.lua.mcp.protocol")
local values = require("harness.lua.core.values")

local ROOT = "test-root"

---What the template of files serves from. One file lies outside the root, for paths to aim at.
local FILES = { [ROOT .. "/inside.txt"] = "inside", ["test-outside.txt"] = "test-canary" }

---@param call ServerCall
local function refuse_as_missing(call)
  local code = call.modern and protocol.INVALID_PARAMS or protocol.RESOURCE_NOT_FOUND
  call:error(code, { message = "There is no such resource", data = { uri = call.params.uri } })
end

---@param call ServerCall
---@param content table
local function give(call, content)
  call:result({ contents = { values.merge({ uri = call.params.uri, mimeType = "text/plain" }, content) } })
end

---Each template here has a single variable.
---@param template string
---@param uri string
---@return string? value
local function match(template, uri)
  local before, operator, after = template:match("^([^{]*){(%+?)[^}]*}(.*)")
  local value = before and uri:sub(#before + 1, #uri - #after)
  local fits = value and value ~= "" and before .. value .. after == uri
  return fits and (operator == "+" or not value:find("/", 1, true)) and value or nil
end

---@param call ServerCall
local function read(call)
  local server, uri = call.server, call.params.uri
  if type(uri) ~= "string" then
    return call:error(protocol.INVALID_PARAMS, { message = "The uri is not a string" })
  elseif server.resources[uri] then
    return server.resources[uri].serve(call)
  end
  for _, template in ipairs(values.keys(server.templates)) do
    if match(template, uri) then
      return server.templates[template].serve(call)
    end
  end
  refuse_as_missing(call)
end

---@param name string
---@param content table
---@param is_late? boolean
---@return Fixture
local function fixed(name, content, is_late)
  local annotations = { audience = { "user" }, priority = 0.5, lastModified = "2026-01-02T03:04:05Z" }
  return {
    is_late = is_late,
    listed = { name = name, uri = "test://" .. name, annotations = annotations },
    serve = function(call)
      give(call, content)
    end,
  }
end

local resources = { methods = { ["resources/read"] = read } }

---@param path string as it is in a URI
---@return string path decoded, and without its dot segments
local function resolve(path)
  local segments = {}
  local decoded = path:gsub("%%(%x%x)", function(digits)
    return string.char(tonumber(digits, 16))
  end)
  for segment in decoded:gmatch("[^/\\]+") do
    if segment == ".." then
      table.remove(segments)
    elseif segment ~= "." then
      table.insert(segments, segment)
    end
  end
  return table.concat(segments, "/")
end

---@param _ string the path as it was asked for
---@param resolved string
---@return boolean
function resources.is_within_root(_, resolved)
  return resolved:sub(1, #ROOT + 1) == ROOT .. "/"
end

---@param call ServerCall
local function read_file(call)
  local path = call.params.uri:sub(#"file:///" + 1)
  local resolved = resolve(path)
  if FILES[resolved] and resources.is_within_root(path, resolved) then
    give(call, { text = FILES[resolved] })
  else
    refuse_as_missing(call)
  end
end

resources.resources = {
  ["test://static-text"] = fixed("static-text", { text = "static text" }),
  ["test://static-binary"] = fixed(
    "static-binary",
    { mimeType = "image/png", blob = blocks.OF.image.data },
    true
  ),
}

local DATA = "test://template/{id}/data"

resources.templates = {
  [DATA] = {
    serve = function(call)
      give(call, { mimeType = "application/json", text = json.encode({ id = match(DATA, call.params.uri) }) })
    end,
  },
  ["test://unreadable/{id}"] = {
    serve = function(call)
      call:error(protocol.INTERNAL_ERROR, { message = "These resources always fail" })
    end,
  },
  ["file:///" .. ROOT .. "/{+path}"] = { serve = read_file, is_late = true },
}
for template, fixture in pairs(resources.templates) do
  fixture.listed = { uriTemplate = template }
end

return resources
