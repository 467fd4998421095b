-- What the wire shows to be wrong with a request, for which its receiver has to refuse it.
local Redactor = require("harness.lua.trace.redactor")
local of_input = require("harness.lua.trace.flaws.input")
local of_params = require("harness.lua.trace.flaws.params")
local of_transport = require("harness.lua.trace.flaws.transport")
local protocol = require("harness.lua.mcp.protocol")
local shapes = require("harness.lua.mcp.shapes")
local validity = require("harness.lua.mcp.validity")
local values = require("harness.lua.core.values")

local flaws = {}

---@class Flaw
---@field kind string "other" is a cause for refusal that no rule judges
---@field words string what the request has, to follow "with"
---@field is_doubtful? boolean it names something that was never shown, and that may exist all the same
---@field has_own_control? boolean its control is the same request without it, and not just any
---@field is_of_transport? boolean it lies in the envelope, the headers or the session
---@field may_be_legacy? boolean a dual-era server may take the request for a legacy one

---Adds one to those of the request.
---@alias AddFlaw fun(kind: string, words: string, more?: table)

---@param request Message
---@return boolean whether its params, apart from _meta, lack their shape
local function is_misshapen(request)
  local validator, params = shapes.find(request.revision, request.method), values.merge(request.params)
  params._meta = nil
  return validator ~= nil and validator:validate(params) == "invalid"
end

---@param message Message
---@return Flaw[]? flaws the gravest first; nil if they cannot be told
function flaws.of(message)
  local conversation = message.channel.conversation
  local is_stand_in = message.deliberate and not conversation.default_revision
  local is_of_other_revision = message.batch and not protocol.revision(message.revision).batches
    or message.method == "initialize" and protocol.is_modern(message.revision)
  if is_stand_in or is_of_other_revision then
    return nil
  elseif validity.is_malformed(message) then
    local kind = message.problem and "not-json" or "no-request"
    return { { kind = kind, words = message.problem and "text that is not JSON" or "a malformed message" } }
  end
  local found = {}
  local function add(kind, words, more)
    found[#found + 1] = values.merge(more, { kind = kind, words = words })
  end
  if message.from == "client" then
    of_transport(message, add)
  end
  for _, flaw in ipairs(found) do
    flaw.is_of_transport = true
  end
  of_params(message, add)
  if message.from == "server" then
    of_input(message, add)
  end
  if found[1] and Redactor.has_mask(message.raw) then
    return nil
  elseif found[1] and (message.displaces or found[#found].is_of_transport and is_misshapen(message)) then
    add("other", "another fault")
  end
  return found
end

return flaws
