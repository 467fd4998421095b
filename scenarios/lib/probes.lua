-- For scenarios that send a server something wrong. Only requests that change nothing are used.
local exclusions = require("peers.client.exclusions")
local harmless = require("scenarios.lib.harmless")
local protocol = require("harness.lua.mcp.protocol")
local values = require("harness.lua.core.values")

local probes = {}

---What the first play of a scenario found, for its replays.
---@type table<Context, { served: Harmless[], is_refused: boolean }>
local first_plays = setmetatable({}, { __mode = "k" })

---A name that a look-up in a plain object of JavaScript finds, though nobody put it there.
probes.INHERITED_NAME = "constructor"

probes.simplest_method = harmless.simplest_method

---A request that any server serves. Its answer shows that the server lives, and on a shared stream that
---what the server sent before has arrived.
---@param client Client
---@param bend? Bend
---@return Call
function probes.follow_up(client, bend)
  return client:request(probes.simplest_method(client.revision), {}, bend)
end

---Spreads the ways to get one thing wrong over the methods, so that each is tried at no further request.
---@generic T
---@param t Context
---@param ways T[] --catalogue 2 has only the first
---@return fun(): T next
function probes.in_turn(t, ways)
  local count, turn = t:catalogue_has(3) and #ways or 1, -1
  return function()
    turn = turn + 1
    return ways[turn % count + 1]
  end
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

---@param client Client
---@param listed any[] names
---@param name string
---@return boolean whether it names nothing that is listed, or that --exclude hides
function probes.is_unused(client, listed, name)
  return not (values.has(listed, name) or exclusions.covers(client.excluded, name))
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
---@return integer count of the checks that have failed so far
local function failures(t)
  local count = 0
  for _, finding in ipairs(t.recorder.judge.findings) do
    count = count + finding.broken
  end
  return count
end

---A replay has the first play's findings to go by, and pairs the probe with fewer methods and more places.
---@param t Context
---@param client Client
---@param try TryCandidates
local function try_in_replay(t, client, try)
  local first = first_plays[t]
  if not first or t.job.circumstances == "each" or t.job.circumstances == "all" then
    harmless.of_each_method(t, client, try)
  else
    harmless.of_two_methods(t, first.served, try)
  end
  if first and t.circumstances["far-end"] then
    harmless.of_other_places(client, first.served, try)
  end
  if first and first.is_refused and t.circumstances["far-end"] then
    harmless.of_other_kinds(t, client, try)
  end
end

---Tries a probe once on each method that the server serves. Each request is first sent as it should be,
---so that a refusal can only be for what the probe changed. A probe that fails by a silence is the last,
---since each further one could cost a timeout.
---@param t Context
---@param probe fun(client: Client, request: Harmless, control: Call)
---@param client? Client by default, a new one
function probes.each(t, probe, client)
  client = client or t:client()
  local served, control, has_hung, is_refused = {}, nil, false, false
  local choose = t.circumstances and try_in_replay or harmless.of_each_method
  choose(t, client, function(method, candidates)
    for _, params in ipairs(has_hung and {} or candidates) do
      control = client:request(method, params)
      if control.ok then
        local earlier, refused, failed = client.unanswered, client.refused, failures(t)
        probe(client, { method = method, params = params }, control)
        table.insert(served, { method = method, params = params, control = control })
        is_refused = is_refused or client.refused ~= refused
        has_hung = client.unanswered ~= earlier
          and client.unanswered.timed_out ~= nil
          and failures(t) > failed
        return control
      elseif not control.response and not probes.is_forbidden(control) then
        t:control(control)
      end
    end
  end)
  if not served[1] then
    t:control(assert(control))
  end
  first_plays[t] = first_plays[t] or { served = served, is_refused = is_refused }
end

return probes
