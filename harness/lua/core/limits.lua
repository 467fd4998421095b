-- The bounds on what a subject may send and a script may use. Each is a setting.
local bounds = require("native.bounds")
local errors = require("harness.lua.core.errors")
local values = require("harness.lua.core.values")

local MIB = 1024 * 1024

local limits = {}

---@type table<string, number>
limits.DEFAULTS = {
  limit_message_bytes = 64 * MIB,
  limit_nesting = 1000,
  limit_head_bytes = MIB // 4,
  limit_events = 200000,
  limit_traffic_bytes = 512 * MIB,
  limit_stderr_bytes = MIB,
  limit_memory_bytes = 1024 * MIB,
  limit_script_ms = 10000,
}

---@type table<string, number>
local chosen = limits.DEFAULTS

---@param settings? table<string, number> those of the job that begins
function limits.choose(settings)
  chosen = values.merge(limits.DEFAULTS)
  for name, value in pairs(settings or {}) do
    -- A number that Lua cannot hold is beyond anything that can be reached.
    chosen[name] = type(value) == "table" and math.huge or value
  end
  bounds.set(limits.get("limit_memory_bytes"), limits.get("limit_head_bytes"))
end

---@param name string
---@return number
function limits.get(name)
  return chosen[name]
end

---Ends the scenario with an error.
---@param name string
---@param what string
function limits.refuse(name, what)
  local words = "%s is beyond mcpspar's limit of %.0f, which --set %s=N changes"
  if name == "limit_nesting" and limits.get(name) >= bounds.MOST_NESTING then
    errors.raise({
      message = ("%s is beyond %d, the most that %s can be"):format(what, bounds.MOST_NESTING, name),
    })
  end
  errors.raise({ message = words:format(what, limits.get(name), name) })
end

---Ends the scenario with an error, where libcurl gave up on a response.
function limits.refuse_overlong_head()
  errors.raise({
    message = "the size of an HTTP head is beyond libcurl's limits, of 100 KiB for a line and 300 KiB in all, "
      .. "which limit_head_bytes cannot raise",
  })
end

---@param name string
---@param amount number
---@param what string
function limits.demand(name, amount, what)
  if amount > chosen[name] then
    limits.refuse(name, what)
  end
end

return limits
