local further = require("scenarios.lib.further")
local probes = require("scenarios.lib.probes")
local sessions = require("scenarios.lib.sessions")
local traffic = require("scenarios.lib.traffic")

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
  { what = "a null id", spoil = with({ id = json.null }) },
  { what = "an object for an id", spoil = with({ id = {} }) },
  { what = "a boolean id", spoil = with({ id = true }) },
  { what = "no jsonrpc", spoil = with({ jsonrpc = false }) },
  { what = "jsonrpc 1.0", spoil = with({ jsonrpc = "1.0" }) },
  { what = "a number for a method", spoil = with({ method = 7 }) },
  { what = "text for params", spoil = with({ params = "all" }) },
  { what = "a bare number", spoil = around("42") },
  { what = "plain words", spoil = around("this is not JSON") },
  { what = "a byte-order mark", spoil = around("\u{FEFF}%s"), may_be_served = true },
  { what = "JSON that breaks off", spoil = around("%.20s") },
}
local FURTHER_INPUTS = {
  { what = "a bare null", spoil = around("null") },
  { what = "an empty array", spoil = around("[]") },
  { what = "a byte that is not UTF-8", spoil = around("\xFF%s") },
}
local EMPTY_BODY = { what = "an empty body", spoil = around("") }

return scenario {
  title = "The client sends what is not JSON, and JSON that is not a request",
  since = "2024-11-05",
  checks = {
    "jsonrpc:malformed:not-served",
    "jsonrpc:malformed:refused",
    "jsonrpc:malformed:standard-code",
    "session:errors:outlived",
    "stdio:framing:survives-garbage",
  },
  run = function(t)
    local client = t:client()
    local control = t:control(probes.follow_up(client))

    local others = values.join(FURTHER_INPUTS, t.transport == "http" and { EMPTY_BODY })
    for _, input in ipairs(values.join(INPUTS, further.cases(t, others))) do
      local message = traffic.simplest_message(client)
      local after = traffic.provoke(t, client, message, { body = input.spoil(json.encode(message), message) })
      local call, reply = after.call, after.replies[1]

      local is_refused = values.get(reply, "kind") == "error" or (call.status or 0) >= 400
      t:check("jsonrpc:malformed:refused", control, call, reply):that(
        is_refused or (reply and input.may_be_served),
        "an error for " .. input.what,
        reply and reply:summary() or call:describe()
      )

      t:check("stdio:framing:survives-garbage", call)
        :succeeded(after.follow_up, "a request after " .. input.what)
      sessions.check_kept(t, call, after.follow_up)
      if not after.follow_up.ok then
        return
      end
    end
  end,
}
