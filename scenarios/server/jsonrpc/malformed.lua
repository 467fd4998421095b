local probes = require("scenarios.lib.probes")
local traffic = require("scenarios.lib.traffic")

local NOT_JSON = { protocol.PARSE_ERROR }
local NO_REQUEST =
  { protocol.INVALID_REQUEST, protocol.PARSE_ERROR, protocol.INVALID_PARAMS, protocol.HEADER_MISMATCH }

---@param members table where false removes one
---@return fun(text: string, message: table): string
local function with(members)
  return function(_, message)
    local changed = values.merge(message)
    for key, member in pairs(members) do
      changed[key] = member or nil
    end
    return json.encode(changed)
  end
end

---@param format string
---@return fun(text: string): string
local function around(format)
  return function(text)
    return format:format(text)
  end
end

-- A JSON parser may skip a byte-order mark, so that request may be served.
local INPUTS = {
  { what = "a null id", spoil = with({ id = json.null }), codes = NO_REQUEST },
  { what = "an object for an id", spoil = with({ id = {} }), codes = NO_REQUEST },
  { what = "a boolean id", spoil = with({ id = true }), codes = NO_REQUEST },
  { what = "no jsonrpc", spoil = with({ jsonrpc = false }), codes = NO_REQUEST },
  { what = "jsonrpc 1.0", spoil = with({ jsonrpc = "1.0" }), codes = NO_REQUEST },
  { what = "a number for a method", spoil = with({ method = 7 }), codes = NO_REQUEST },
  { what = "text for params", spoil = with({ params = "all" }), codes = NO_REQUEST, is_unversioned = true },
  { what = "a bare number", spoil = around("42"), codes = NO_REQUEST },
  { what = "plain words", spoil = around("this is not JSON"), codes = NOT_JSON },
  { what = "a byte-order mark", spoil = around("\u{FEFF}%s"), codes = NOT_JSON, may_be_served = true },
  { what = "JSON that breaks off", spoil = around("%.20s"), codes = NOT_JSON },
}

return scenario {
  title = "The client sends what is not JSON, and JSON that is not a request",
  since = "2024-11-05",
  checks = {
    "jsonrpc:malformed:refused",
    "jsonrpc:malformed:standard-code",
    "stdio:framing:survives-garbage",
  },
  run = function(t)
    local client = t:client()
    local control = t:control(probes.follow_up(client))

    for _, input in ipairs(INPUTS) do
      local message = traffic.simplest_message(client)
      local after = traffic.provoke(t, client, message, { body = input.spoil(json.encode(message), message) })
      local call, reply = after.call, after.replies[1]

      local is_refused = values.get(reply, "kind") == "error" or (call.status or 0) >= 400
      t:check("jsonrpc:malformed:refused", control, call, reply):that(
        is_refused or (reply and input.may_be_served),
        "an error for " .. input.what,
        reply and reply:summary() or call:describe()
      )
      local may_pass_for_legacy = input.is_unversioned
        and protocol.is_modern(t.revision)
        and t:has("dual-era")
      if reply and reply.kind == "error" and not may_pass_for_legacy then
        local code = values.get(reply.error, "code")
        t:check("jsonrpc:malformed:standard-code", call, reply):value(
          values.has(input.codes, code),
          ("code %d for %s"):format(input.codes[1], input.what),
          "code",
          code
        )
      end
      t:check("stdio:framing:survives-garbage", call)
        :succeeded(after.follow_up, "a request after " .. input.what)
      if not after.follow_up.ok then
        return
      end
    end
  end,
}
