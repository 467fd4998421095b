-- The members of a transcript's events that the decoder and the judge rely on. A damaged file is
-- refused for the member that is wrong, before it can break either or turn into a verdict.
local json = require("native.json")
local protocol = require("harness.lua.mcp.protocol")
local values = require("harness.lua.core.values")

---@class MemberForm
---@field words string
---@field fits fun(value: any): any

---@param words string
---@param fits fun(value: any): any
---@return MemberForm
local function form(words, fits)
  return { words = words, fits = fits }
end

---@param wanted MemberForm
---@return MemberForm
local function optional(wanted)
  return form(wanted.words, function(value)
    return value == nil or wanted.fits(value)
  end)
end

---@param words string
---@param name string
---@return MemberForm
local function of_type(words, name)
  return form(words, function(value)
    return type(value) == name
  end)
end

---@param first string
---@param second string
---@return MemberForm
local function either(first, second)
  return form(("%q or %q"):format(first, second), function(value)
    return value == first or value == second
  end)
end

---@param words string
---@param fits fun(item: any): any
---@return MemberForm
local function list(words, fits)
  return form(words, function(value)
    return json.type(value) == "array" and #values.filter(value, fits) == #value
  end)
end

local TEXT, FLAG = of_type("a string", "string"), of_type("true or false", "boolean")
local NUMBER, OBJECT = of_type("a number", "number"), form("an object", values.is_object)
local WHOLE = form("a whole number", function(value)
  return math.type(value) == "integer"
end)
local SIDE, NAMES = either("client", "server"), optional(list("a list of strings", TEXT.fits))
local EVIDENCE = list('a list of objects with "seq"', function(line)
  return WHOLE.fits(values.get(line, "seq"))
end)
local SUBJECT = form('an object, with objects in its "capabilities"', function(subject)
  local by_revision = values.get(subject, "capabilities") or {}
  return values.is_object(subject)
    and values.is_object(by_revision)
    and #values.filter(values.keys(by_revision), function(revision)
        return not values.is_object(by_revision[revision])
      end)
      == 0
end)
local FINDINGS = list("a list of findings", function(finding)
  return values.is_object(finding)
    and TEXT.fits(finding.id)
    and (SIDE.fits(finding.role) or finding.role == "gateway")
    and protocol.is_known(finding.revision)
    and EVIDENCE.fits(finding.evidence)
end)
local ANY_EVENT = { channel = optional(WHOLE), from = optional(SIDE) }
local PIECE = { channel = WHOLE, from = SIDE }

---@type table<string, table<string, MemberForm>>
local MEMBERS = {
  start = { subject = optional(SUBJECT), checks = NAMES, profiles = NAMES, endpoint = optional(TEXT) },
  open = {
    channel = WHOLE,
    transport = either("http", "stdio"),
    peer = optional(WHOLE),
    replica = optional(WHOLE),
    session = optional(form("an object with a known revision", function(value)
      return protocol.is_known(values.get(value, "revision"))
    end)),
  },
  head = PIECE,
  data = PIECE,
  ["end"] = { channel = WHOLE, from = SIDE, how = TEXT, detail = optional(TEXT) },
  abort = { channel = WHOLE },
  exit = { status = optional(WHOLE), signal = optional(WHOLE) },
  command = { message = OBJECT },
  report = { message = OBJECT },
  timeout = { waited_ms = NUMBER },
  check = { id = TEXT, ok = FLAG, evidence = EVIDENCE, role = optional(SIDE) },
  inject = { channel = WHOLE, from = SIDE, action = TEXT, of = WHOLE },
  unreachable = { channel = WHOLE, detail = TEXT },
  unreadable = { channel = WHOLE, from = SIDE, detail = TEXT },
  unmasked = { met = list("a list of strings", TEXT.fits), broken = FINDINGS },
  note = { message = TEXT, replica = optional(WHOLE) },
  repeated = { broken = list("a list of strings", TEXT.fits), has_culprit = optional(FLAG) },
  finish = { error = optional(TEXT), stop = optional(OBJECT) },
}

---@param event Event
---@param members table<string, MemberForm>
---@return string?
local function mistake_among(event, members)
  for name, wanted in pairs(members) do
    if not wanted.fits(event[name]) then
      local found = event[name] == nil and "missing" or values.show(event[name], 60)
      return ('"%s" is %s, not %s'):format(name, found, wanted.words)
    end
  end
end

---@param event Event
---@return string? mistake
return function(event)
  local members = MEMBERS[event.event] or {}
  local is_whole_piece = members == PIECE and WHOLE.fits(event.channel) and SIDE.fits(event.from)
  return not is_whole_piece and (mistake_among(event, ANY_EVENT) or mistake_among(event, members)) or nil
end
