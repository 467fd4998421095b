-- The resources and prompts that --exclude keeps the scripted client away from.
local errors = require("harness.lua.core.errors")
local json = require("native.json")
local values = require("harness.lua.core.values")

local get = values.get

local exclusions = {}

---@param glob string
---@param text string
---@return boolean
local function matches(glob, text)
  local first, rest = glob:match("^([^*]*)(.*)")
  if rest == "" or text:sub(1, #first) ~= first then
    return glob == text
  end
  local position, last = #first + 1, ""
  for piece in rest:gmatch("%*([^*]*)") do
    local _, stop = text:find(piece, position, true)
    if not stop then
      return false
    end
    position, last = stop + 1, piece
  end
  return last == "" or text:sub(-#last) == last
end

---A template stands for every URI that can be made from it.
---@param globs? string[]
---@param name any a URI, a URI template or a prompt's name
---@return boolean
function exclusions.covers(globs, name)
  for _, glob in ipairs(type(name) == "string" and globs or {}) do
    if matches((glob:gsub("{[^{}]*}", "*")), name) then
      return true
    end
  end
  return false
end

---@param message any
---@return any[] names of the resources and prompts that it would use
local function used_by(message)
  local method, params = tostring(get(message, "method")), get(message, "params")
  if method == "subscriptions/listen" then
    return values.array(get(params, "notifications", "resourceSubscriptions"))
  elseif method == "completion/complete" then
    return { get(params, "ref", "uri") or get(params, "ref", "name") }
  end
  return {
    method == "prompts/get" and get(params, "name") or method:find("^resources/") and get(params, "uri"),
  }
end

---Ends the scenario before a message that would use an excluded resource or prompt is sent.
---@param globs? string[]
---@param body string a message, or a batch
function exclusions.enforce(globs, body)
  local value = globs and globs[1] and json.decode(body)
  for _, message in ipairs(json.type(value) == "array" and value or { value }) do
    for _, name in ipairs(used_by(message)) do
      if exclusions.covers(globs, name) then
        local reason = ("needs %s, which --exclude names"):format(values.show(name))
        errors.raise({ stop = { verdict = "not-exercised", reason = reason } })
      end
    end
  end
end

return exclusions
