-- What the scripted server can do: the sum of the files in peers/server/features/.
local host = require("native.host")
local values = require("harness.lua.core.values")

---A tool, prompt, resource or resource template.
---@class Fixture
---@field listed? table what its listing has beside the name
---@field serve Reply

---@class Feature
---@field capabilities? fun(revision: string): table? what it adds to the server's
---@field screen? Reply sees each call before it is admitted, and may answer it
---@field intercept? Reply sees each admitted request before its method's handler, and may answer it
---@field methods? table<string, Reply> the handlers for both eras
---@field modern? table<string, Reply>
---@field legacy? table<string, Reply>
---@field tools? table<string, Fixture> by name
---@field prompts? table<string, Fixture> by name
---@field resources? table<string, Fixture> by URI
---@field templates? table<string, Fixture> by URI template

local features = {
  ---@type Feature[]
  all = {},
  ---@type table<string, Reply>
  modern = {},
  ---@type table<string, Reply>
  legacy = {},
  ---@type table<string, table<string, Fixture>>
  fixtures = { tools = {}, prompts = {}, resources = {}, templates = {} },
}

---@param sum table
---@param part? table
local function add(sum, part)
  for key, member in pairs(part or {}) do
    assert(sum[key] == nil, key)
    sum[key] = member
  end
end

for i, path in ipairs(host.files("peers/server/features/")) do
  local feature = require((path:sub(1, -#".lua" - 1):gsub("/", ".")))
  features.all[i] = feature
  add(features.modern, values.merge(feature.methods, feature.modern))
  add(features.legacy, values.merge(feature.methods, feature.legacy))
  for kind, fixtures in pairs(features.fixtures) do
    add(fixtures, feature[kind])
  end
end

---@param revision string
---@return table
function features.capabilities(revision)
  local sum = {}
  for _, feature in ipairs(features.all) do
    for name, members in pairs(feature.capabilities and feature.capabilities(revision) or {}) do
      sum[name] = values.merge(sum[name], members)
    end
  end
  return sum
end

---@param hook "screen"|"intercept"
---@param call ServerCall
---@return boolean answered
function features.offer(hook, call)
  for _, feature in ipairs(features.all) do
    if feature[hook] then
      feature[hook](call)
      if call.answered or (call.http and call.http.closed) then
        return true
      end
    end
  end
  return false
end

return features
