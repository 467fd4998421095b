-- Compares a server's answers to the requests of one conversation with each other.
local json = require("native.json")
local listings = require("harness.lua.mcp.listings")
local markers = require("scenarios.lib.checked.markers")
local probes = require("scenarios.lib.probes")
local protocol = require("harness.lua.mcp.protocol")
local values = require("harness.lua.core.values")

local get = values.get

local SERVED_AGAIN, OWN = "jsonrpc:request:served-again", "jsonrpc:response:answers-own-request"
local SURVIVED = "cancellation:race:survived"

local BLAME_THE_REQUEST = {
  protocol.PARSE_ERROR,
  protocol.INVALID_REQUEST,
  protocol.METHOD_NOT_FOUND,
  protocol.HEADER_MISMATCH,
  protocol.UNSUPPORTED_VERSION,
}
local NAME_A_LIMIT = { "limit", "too many", "busy", "quota", "throttl", "overload" }

---A request of the conversation.
---@class Noted
---@field call Call
---@field params table without _meta
---@field key? string what it has in common with those that ask the same, if it changes nothing
---@field target string its method, and the tool or prompt that it names
---@field markers table<string, true> its own
---@field repeated? table<string, true> the markers in its answer
---@field follows_cancellation? boolean
---@field is_reviewed? boolean

---@class Answers
---@field t Context
---@field by_key table<string, Noted[]>
---@field refusals table<string, true> the manners of those that followed no cancellation
---@field by_target table<string, Noted[]>
local Answers = { CHECKS = { SERVED_AGAIN, OWN } }
Answers.__index = Answers

---@param t Context
---@return Answers
function Answers.new(t)
  return setmetatable({ t = t, by_key = {}, by_target = {}, refusals = {} }, Answers)
end

---@param call Call
---@return boolean
local function is_served(call)
  return call.ok == true or call:acknowledgment() ~= nil
end

---@param call Call
---@return boolean
local function names_a_limit(call)
  local words = json.encode(call.error or get(call.result, "isError") and call.result or ""):lower()
  return values.filter(NAME_A_LIMIT, function(word)
    return words:find(word, 1, true)
  end)[1] ~= nil
end

---@param call Call
---@return boolean whether no state of a sound server accounts for its error
function Answers:is_baseless(call)
  local code, method = get(call.error, "code"), call.sent.method
  local asks_for_no_content = listings.BY_METHOD[method]
    or method == probes.simplest_method(call.client.revision)
  return call.error ~= nil
    and not probes.is_forbidden(call)
    and not names_a_limit(call)
    and (
      self.t:is_fixture_server()
      or values.has(BLAME_THE_REQUEST, code)
      or asks_for_no_content and (code == protocol.INVALID_PARAMS or code == protocol.INTERNAL_ERROR)
      or false
    )
end

---@param call Call
---@return table? outline of a final result that has content
local function outline_of(call)
  local result = values.object(call.result)
  local parts, kinds = result.content or result.messages or result.contents, json.array()
  for i, part in ipairs(values.array(parts)) do
    kinds[i] = get(part, "type") or get(part, "content", "type") or get(part, "blob") and "blob" or "text"
  end
  return parts and not names_a_limit(call) and { content = kinds, isError = result.isError == true } or nil
end

---@param noted Noted
---@return string what its refusal has in common with those of the same cause
local function manner_of(noted)
  return noted.target .. noted.call:describe():gsub("73%d+", "")
end

---@param self Answers
---@param served Noted
---@param other Noted
---@return boolean is_broken
local function check_alike(self, served, other)
  local t, call = self.t, other.call
  if self:is_baseless(call) then
    local what = ("as in #%d, %s"):format(served.call.request.seq, call.sent.method)
    local is_usual = self.refusals[manner_of(other)]
    local id = other.follows_cancellation and not is_usual and SURVIVED or SERVED_AGAIN
    return t:check(id, served.call):succeeded(call, what).broken == true
  elseif not is_served(call) then
    return false
  end
  local expected, observed = outline_of(served.call), outline_of(call)
  local check = t:check(SERVED_AGAIN, served.call, call):that(true, "a result")
  if t:is_fixture_server() and expected and observed then
    check:equal(observed, expected, "the result's outline")
  end
  return check.broken == true
end

---@param a table<string, true>
---@param b table<string, true>
---@return string?
local function common(a, b)
  local least
  for marker in pairs(a) do
    least = b[marker] and (not least or marker < least) and marker or least
  end
  return least
end

---A server may show what it was sent before. So the other's marker counts only in place of the own, and only
---if the other's answer repeats one of the two.
---@param one Noted
---@param other Noted
---@return string? marker
local function foreign_marker(one, other)
  local foreign = next(one.markers)
    and not common(one.repeated, one.markers)
    and common(one.repeated, other.markers)
  return foreign
      and (common(other.repeated, other.markers) or common(other.repeated, one.markers))
      and foreign
    or nil
end

---A folder's contents may have other URIs than its own, but then they do each time.
---@param self Answers
---@param one Noted
---@param other Noted
---@return string? uri
local function foreign_uri(self, one, other)
  local function about(noted)
    return get(noted.call.result, "contents", 1, "uri")
  end
  local uri = one.params.uri
  local is_foreign = uri and about(one) ~= uri and about(one) == other.params.uri
  return is_foreign
      and values.filter(self.by_key[one.key] or {}, function(again)
        return about(again) == uri
      end)[1]
      and about(one)
    or nil
end

---@param self Answers
---@param noted Noted
---@return boolean is_broken
local function check_own(self, noted)
  local t, call = self.t, noted.call
  for _, earlier in ipairs(self.by_target[noted.target]) do
    for _, pair in ipairs({ { noted, earlier }, { earlier, noted } }) do
      local one, other = table.unpack(pair)
      local foreign = foreign_marker(one, other) or foreign_uri(self, one, other)
      if foreign then
        local words = ("one with %s, which is of #%d"):format(values.show(foreign), other.call.request.seq)
        t:check(OWN, one.call, other.call):that(false, "the answer to its own " .. call.sent.method, words)
        return true
      end
    end
  end
  local asked, check = noted.params.taskId, t:check(OWN, call)
  if asked and get(call.result, "taskId") then
    check:equal(call.result.taskId, asked, "taskId")
  elseif common(noted.repeated, noted.markers) or get(call.result, "contents") then
    check:that(true, "its own answer")
  end
  return check.broken == true
end

---@param noted Noted one that has its response, or its acknowledgment
---@return boolean is_broken
function Answers:add(noted)
  local alike = self.by_key[noted.key] or {}
  if noted.key then
    self.by_key[noted.key], alike[#alike + 1] = alike, noted
  end
  if noted.call.error and not noted.follows_cancellation then
    self.refusals[manner_of(noted)] = true
  elseif noted.call.ok then
    noted.repeated = markers.within(noted.call.response.raw)
    self.by_target[noted.target] = self.by_target[noted.target] or {}
    table.insert(self.by_target[noted.target], noted)
    if check_own(self, noted) then
      return true
    end
  end
  local served = values.filter(alike, function(other)
    return is_served(other.call)
  end)[1]
  for _, other in ipairs(served == noted and alike or served and { noted } or {}) do
    if other ~= served and check_alike(self, served, other) then
      return true
    end
  end
  return false
end

---A refusal shows nothing until the same request has been served.
---@return Noted[] refused for each manner of refusal, one request that has never been served
---@return Noted[] served one that was served for each tool, prompt or method of those
function Answers:doubts()
  local refused, served, seen = {}, {}, {}
  for _, key in ipairs(values.keys(self.by_key)) do
    local first = self.by_key[key][1]
    local was_served = values.filter(self.by_key[key], function(noted)
      return is_served(noted.call)
    end)[1]
    local is_doubtful = not was_served
      and self:is_baseless(first.call)
      and first.call.sent.method ~= "subscriptions/listen"
      and not key:find("mcpspar-absent", 1, true)
    local manner = manner_of(first)
    if is_doubtful and not seen[manner] then
      local sibling = get(self.by_target, first.target, 1)
      seen[manner], refused[#refused + 1] = true, first
      served[#served + 1] = sibling and sibling.key and not values.has(served, sibling) and sibling or nil
    end
  end
  return refused, served
end

return Answers
