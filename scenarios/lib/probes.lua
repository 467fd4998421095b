-- For scenarios that send a server something wrong. Only requests that change nothing are used.
local calls = require("scenarios.lib.calls")
local protocol = require("harness.lua.mcp.protocol")
local samples = require("scenarios.lib.samples")
local values = require("harness.lua.core.values")

local probes = {}

---A prompt may refuse made-up arguments, and a resource may be out of reach, so a few are tried.
local MOST_TRIES = 4

---@class Harmless
---@field method string
---@field params table

---@param revision string
---@return string
function probes.simplest_method(revision)
  return protocol.is_modern(revision) and "server/discover" or "ping"
end

---A request that any server serves. Its answer shows that the server lives, and on a shared stream that
---what the server sent before has arrived.
---@param client Client
---@param bend? Bend
---@return Call
function probes.follow_up(client, bend)
  return client:request(probes.simplest_method(client.revision), {}, bend)
end

---Without a session, a server can only apply a legacy client's settings to all its users.
---@param t Context
---@param client Client
---@return boolean
function probes.has_own_state(t, client)
  local is_shared = client.url
    and not (client.sse or client.session_id or protocol.is_modern(client.revision))
  return not is_shared or t:is_fixture_server()
end

---@param t Context
---@param client Client
---@param method string what would change them
function probes.demand_own_state(t, client, method)
  if not probes.has_own_state(t, client) then
    t:skip(("needs a session or a fixture server, since %s could affect other users"):format(method))
  end
end

---A server without sessions may look a cancelled id up among the requests of all its users.
---@param client Client
function probes.use_rare_ids(client)
  client.last_id = client.url and math.random(1 << 29, 1 << 30) or client.last_id
end

---A gatekeeper's refusal says nothing of how the server would have treated the request.
---@param call Call
---@return boolean
function probes.is_forbidden(call)
  return call.status == 401 or call.status == 403
end

---@param call Call
---@return boolean whether it met with an error of JSON-RPC or of HTTP; silence is neither
function probes.is_refused(call)
  return call.error ~= nil or (call.status or 0) >= 400
end

---@param t Context
---@param client Client
---@param try fun(method: string, candidates: table[]): Call? sends each until one succeeds
local function try_everything(t, client, try)
  local offers = t.capabilities
  local function first_page(capability, method, member)
    local call = offers[capability] and try(method, { {} })
    return call and client:entries_of(call, member) or {}
  end

  try(probes.simplest_method(t.revision), { {} })
  first_page("tools", "tools/list", "tools")
  local prompts = first_page("prompts", "prompts/list", "prompts")
  local resources = first_page("resources", "resources/list", "resources")
  local templates = first_page("resources", "resources/templates/list", "resourceTemplates")

  -- Those that need no argument go first, as the likeliest to be served.
  local plain = values.filter(prompts, function(prompt)
    return not select(2, samples.arguments(prompt))[1]
  end)
  local _ = try("prompts/get", samples.take(plain, samples.get, MOST_TRIES))
    or try("prompts/get", samples.take(prompts, samples.get, MOST_TRIES))
  try("resources/read", samples.take(resources, samples.read, MOST_TRIES))
  if offers.completions or not protocol.revision(t.revision).completions_capability then
    _ = try("completion/complete", samples.take(prompts, samples.complete_prompt, 1))
      or try("completion/complete", samples.take(templates, samples.complete_template, 1))
  end
  if t:has_fixture("test_simple_text") then
    try("tools/call", { { name = "test_simple_text", arguments = {} } })
  else
    try("tools/call", calls.repeatable(t, client))
  end
end

---@param t Context
---@return integer count of the checks that have failed so far
local function failures(t)
  local count = 0
  for _, finding in ipairs(t.recorder.judge.findings) do
    count = count + finding.broken
  end
  return count
end

---Tries a probe once on each method that the server serves. Each request is first sent as it should be,
---so that a refusal can only be for what the probe changed. A probe that fails by a silence is the last,
---since each further one could cost a timeout.
---@param t Context
---@param probe fun(client: Client, request: Harmless, control: Call)
---@param client? Client by default, a new one
function probes.each(t, probe, client)
  client = client or t:client()
  local served, control, has_hung = false, nil, false
  try_everything(t, client, function(method, candidates)
    for _, params in ipairs(has_hung and {} or candidates) do
      control = client:request(method, params)
      if control.ok then
        local earlier, failed = client.unanswered, failures(t)
        probe(client, { method = method, params = params }, control)
        served = true
        has_hung = client.unanswered ~= earlier
          and client.unanswered.timed_out ~= nil
          and failures(t) > failed
        return control
      elseif not control.response and not probes.is_forbidden(control) then
        t:control(control)
      end
    end
  end)
  if not served then
    t:control(assert(control))
  end
end

---Checks an error's code and, on HTTP, its status.
---@param check Check
---@param call Call
---@param status integer
---@param ... integer the codes that will do
---@return Check
function probes.refused(check, call, status, ...)
  check:refused(call, ...)
  return call.channel.transport == "http" and check:status(call, status) or check
end

---The control of a probe that spells a header in a special way. A server that does not refuse a plainly
---wrong one is reported for that, once, and the probe could only repeat it.
---@param t Context
---@param id string the requirement that the header is compared with the body
---@param control Call with the right header
---@param call Call with a wrong one
---@return boolean is_compared
function probes.compares_header(t, id, control, call)
  return not probes.refused(t:check(id, control), call, 400, protocol.HEADER_MISMATCH).broken
end

---Checks the refusal of a header with bytes that an HTTP parser may turn away before the server sees them.
---@param check Check
---@param call Call
---@return Check
function probes.refused_header(check, call)
  check:status(call, 400)
  return call.response and check:refused(call, protocol.HEADER_MISMATCH) or check
end

return probes
