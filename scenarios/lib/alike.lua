-- Checks that a difference in a request which should not matter makes none to the result.
local json = require("native.json")
local values = require("harness.lua.core.values")

---A server may make these anew for each request.
local PER_REQUEST = { "_meta", "ttlMs", "nextCursor", "requestState", "inputRequests" }

---@param call Call
---@return table result whole but for those, and with listed entries in a fixed order
local function comparable(call)
  local result = values.merge(values.object(call.result))
  for _, member in ipairs(PER_REQUEST) do
    result[member] = nil
  end
  for _, member in ipairs({ "tools", "prompts", "resources", "resourceTemplates" }) do
    local entries = result[member] and values.filter(values.array(result[member]), values.is_object)
    local order = {}
    for _, entry in ipairs(entries or {}) do
      order[entry] = json.encode(entry)
    end
    table.sort(entries or {}, function(a, b)
      return order[a] < order[b]
    end)
    result[member] = entries
  end
  return result
end

---A result may change by itself, so a difference counts only if each request gives its own result again and again.
---@param check Check
---@param control Call the plain request, which succeeded
---@param vary fun(): Call makes the other
---@param what? string that request, for the report
---@return Check
return function(check, control, vary, what)
  local varied = vary()
  if check:cite(control):succeeded(varied, what).broken then
    return check
  end
  local usual, other = comparable(control), comparable(varied)
  local function is_as_usual()
    return values.same(comparable(control.client:request(control.sent.method, control.sent.params)), usual)
  end
  -- Two plain requests in a row tell this from replicas that differ and take turns.
  for _ = 1, values.same(usual, other) and 0 or 3 do
    if not (is_as_usual() and is_as_usual() and values.same(comparable(vary()), other)) then
      return check
    end
  end
  local pointer, observed, expected = values.difference(other, usual)
  if not pointer then
    pointer, expected, observed = values.difference(usual, other)
  end
  return pointer and check:equal(observed, expected, "as for the plain request, the result's " .. pointer)
    or check
end
