-- Decides when a request to the server under test is sent again: after a pause if the server cannot
-- serve it yet, and at once if it redirects within its origin. One serves all the clients of a job.
local coroutines = require("harness.lua.core.coroutines")
local errors = require("harness.lua.core.errors")
local event_loop = require("native.io")
local url = require("harness.lua.core.url")
local values = require("harness.lua.core.values")

local FIRST_PAUSE_MS, MOST_REDIRECTS = 250, 5
local MONTHS = "JanFebMarAprMayJunJulAugSepOctNovDec"

---@class RetryPolicy
---@field statuses integer[] those that are transient
---@field most integer pauses for one request
---@field timeouts number no pause ends later than this many timeouts into the job

---One request, over all the times that it is sent.
---@class Attempts
---@field address? string where it was meant to go, on HTTP
---@field what string its method, or its verb
---@field is_optional? boolean nothing is judged by it
---@field route? Route among replicas
---@field pauses? integer
---@field most? integer pauses, if not the policy's
---@field redirects? integer

---@class Retries
---@field policy RetryPolicy
---@field deadline number
---@field resent_at number when the latest request was sent again, or will be
---@field moved table<string, string> where redirects have led, by address
local Retries = {}
Retries.__index = Retries

---@type RetryPolicy
Retries.IN_SCENARIOS = { statuses = { 429, 503 }, most = 4, timeouts = 4 }
---A server may still be starting behind its gateway, and no probe has been sent that could have upset it.
---@type RetryPolicy
Retries.IN_DETECTION = { statuses = { 408, 429, 502, 503, 504 }, most = 10, timeouts = 6 }

---@param policy RetryPolicy
---@param timeout_ms number
---@return Retries
function Retries.new(policy, timeout_ms)
  local deadline = event_loop.now() + policy.timeouts * timeout_ms
  return setmetatable({ policy = policy, deadline = deadline, resent_at = -math.huge, moved = {} }, Retries)
end

---Counts the job's time from now.
---@param timeout_ms number
function Retries:renew(timeout_ms)
  self.deadline = event_loop.now() + self.policy.timeouts * timeout_ms
end

---@param header string a number of seconds, or a date
---@return number? ms
local function retry_after(header)
  local day, name, year, hour, min, sec =
    header:match("^%a%a%a, (%d%d) (%a%a%a) (%d%d%d%d) (%d%d):(%d%d):(%d%d) GMT$")
  local place = name and MONTHS:find(name, 1, true)
  if not place then
    return header:find("^[%d.]+$") and (tonumber(header) or 0) * 1000.0 or nil
  end
  local date =
    { year = year, month = (place + 2) // 3, day = day, hour = hour, min = min, sec = sec, isdst = false }
  return (
    os.time(date) - os.time(os.date("!*t") --[[@as osdateparam]])
  ) * 1000
end

---Later requests skip a redirect, since one with a bent Host would be sent to that host.
---@param address string
---@return string
function Retries:locate(address)
  return self.moved[address] or address
end

---@param self Retries
---@param attempts Attempts
---@param location string
---@return boolean is_followed
local function follow(self, attempts, location)
  local address = assert(attempts.address)
  local from = self:locate(address)
  local target = url.split(location, from)
  attempts.redirects = (attempts.redirects or 0) + 1
  if
    not target
    or target.origin ~= values.get(url.split(from), "origin")
    or attempts.redirects > MOST_REDIRECTS
  then
    return false
  end
  self.moved[address] = target.origin .. target.target
  return true
end

---Ends the job as not judged if the server is still turning the request away when the retries run out.
---@param attempts Attempts
---@param refusal string in words
---@param asked? number how long to pause, in ms, if not twice as long each time
---@return number? ms how long to pause; nil if an optional request is given up
function Retries:back_off(attempts, refusal, asked)
  local pauses = attempts.pauses or 0
  local ms = asked and math.max(asked, FIRST_PAUSE_MS) or FIRST_PAUSE_MS * 2 ^ pauses
  if pauses < (attempts.most or self.policy.most) and event_loop.now() + ms <= self.deadline then
    attempts.pauses, self.resent_at = pauses + 1, math.max(self.resent_at, event_loop.now() + ms)
    return ms
  elseif not attempts.is_optional then
    local reason = ("the server turned %s away with %s in %d attempt(s)%s, so its answer was not judged"):format(
      attempts.what,
      refusal,
      pauses + 1,
      asked and attempts.address and (" (Retry-After: %g s)"):format(asked / 1000) or ""
    )
    errors.raise({ stop = { verdict = "not-exercised", reason = reason, control_failed = true } })
  end
end

---@param attempts Attempts
---@param response Side whose head has come
---@return number? ms how long to pause before sending it again; nil if this response is the answer
function Retries:pause_after(attempts, response)
  local status, headers = response.status, response.headers
  if status == 307 or status == 308 then
    return headers.location and follow(self, attempts, headers.location) and 0 or nil
  elseif values.has(self.policy.statuses, status) then
    return self:back_off(attempts, "HTTP " .. status, retry_after(headers["retry-after"] or ""))
  end
end

---As `coroutines.wait`, but the time begins anew when a request is sent again.
---@generic T
---@param ready fun(): T?
---@param timeout_ms number
---@return T?
function Retries:wait(ready, timeout_ms)
  local left = timeout_ms
  repeat
    local value = coroutines.wait(ready, left)
    if value then
      return value
    end
    left = self.resent_at + timeout_ms - event_loop.now()
  until left <= 0
end

return Retries
