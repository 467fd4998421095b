-- What the rules about tools, prompts, resources and their content share.
local listings = require("harness.lua.mcp.listings")
local syntax = require("harness.lua.mcp.syntax")
local values = require("harness.lua.core.values")

local get = values.get

local content = {}

---@param result any
---@return table[] blocks of a prompt's messages, or of a tool's result
function content.blocks(result)
  local blocks = values.filter(values.array(get(result, "content")), values.is_object)
  for _, message in ipairs(values.array(get(result, "messages"))) do
    blocks[#blocks + 1] = values.is_object(get(message, "content")) and message.content or nil
  end
  return blocks
end

---The parts that have Base64 or a URI.
content.ENCODED = { "Media", "Contents", "Resource" }

---The formats that the schema gives their strings. A member that is no string is the shape's matter.
---@param check Check
---@param part table
function content.check_encoding(check, part)
  local data = part.uri and part.blob or not part.uri and part.data
  if type(data) == "string" then
    check:value(syntax.is_base64(data), "padded Base64 and nothing else", "the data", data)
  end
  if type(part.uri) == "string" then
    check:value(syntax.is_uri(part.uri), "a URI", "uri", part.uri)
  end
end

---Whether a response is a result that ends its request, and is not a call for input or a task.
---@param response Message|Call
---@return boolean
function content.is_final(response)
  return values.is_object(response.result) and (response.result.resultType or "complete") == "complete"
end

---@param response Message a page of a listing
---@return Walks? walks if it is the latest page of a walk that began at the first
function content.walks_at(response)
  local walks = response.channel.conversation.declared:walks_of(response.request.method)
  return get(walks.latest, "seq") == response.seq and walks or nil
end

---A rule that no entry is listed twice. A listing may change between its pages, so one on two pages counts
---only if the next walk has it so too.
---@param check Check
---@param response Message
function content.lists_each_once(check, response)
  local listing, seen = listings.BY_METHOD[response.request.method], {}
  for _, entry in ipairs(values.array(response.body[listing.member])) do
    local key = get(entry, listing.key)
    if type(key) == "string" then
      check:value(not seen[key], "each entry once", "a second entry for", key)
      seen[key] = true
    end
  end
  local repeated = get(content.walks_at(response), "repeated")
  if repeated then
    check:value(check.state[listing] ~= repeated, "each entry once", "on two pages", repeated)
    check.state[listing] = repeated
  end
end

---Makes the rule that what a server serves is among its capabilities.
---@param capability string
---@param ... string[] the paths in a result of the lists that show it serves something
---@return fun(check: Check, response: Message)
function content.declared_rule(capability, ...)
  local paths = { ... }
  return function(check, response)
    local declared, serves = response:capabilities("server"), false
    for _, path in ipairs(paths) do
      serves = serves or values.array(get(response.result, table.unpack(path)))[1] ~= nil
    end
    if declared and serves and response.body.isError ~= true then
      check:value(declared[capability], "the capability " .. capability, "the capabilities", declared)
    end
  end
end

return content
