local caches = require("scenarios.lib.caches")
local driven = require("scenarios.lib.driven")
local held_calls = require("scenarios.lib.held_calls")
local mrtr = require("scenarios.lib.mrtr")
local work = require("scenarios.lib.work")

local REACHES_CALLER = "jsonrpc:response:matched-by-id"
local STEP = 0.25

-- The other scenarios try most things on tools/call alone.
local PARAMS = values.merge(mrtr.PARAMS, {
  ["tools/list"] = {},
  ["prompts/list"] = {},
  ["resources/list"] = {},
  ["resources/templates/list"] = {},
  ["completion/complete"] = {
    ref = { type = "ref/prompt", name = "test_simple_prompt" },
    argument = { name = "topic", value = "b" },
  },
})

---@alias MakeRequest fun(reply: Reply, options?: RequestOptions): Command?, ServerCall?

---@param t Context
---@param attempt MakeRequest
local function errors(t, attempt)
  local outcome, call = attempt(function(call)
    -- In 2026-07-28 some errors come with a status of their own, which ends no other request either.
    if call.modern and call.method == "prompts/get" then
      call:error(protocol.INVALID_PARAMS, { status = 400 })
    else
      call:error(protocol.INTERNAL_ERROR)
    end
  end)
  if outcome and call and not (outcome:wait().ok and caches.has_fallback(call)) then
    local has_asked_again = #call.server:received(function(other)
      return other.method == call.method and other.message.seq > call.message.seq
    end) > 0
    t:check(REACHES_CALLER, call, outcome)
      :that(outcome.error ~= nil or has_asked_again, "the error reaches the caller", outcome:describe())
  end
end

---@param t Context
---@param attempt MakeRequest
local function progress(t, attempt)
  local outcome, call = attempt(rpc.silence(), { progress = true })
  local token = call and call.meta.progressToken
  if not (outcome and call) then
    return
  end
  call.deliberate = nil
  if token ~= nil then
    held_calls.report(call, STEP)
    local is_told = t:wait(function()
      return values.has(held_calls.progress_seen(outcome), STEP)
    end)
    t:check("progress:token:tracked", call):that(is_told, "its progress reaches the call", "it did not")
  end
  call:default()
  t:check(REACHES_CALLER, call):succeeded(outcome:wait())
end

---@param t Context
---@param attempt MakeRequest
local function cancellation(t, attempt)
  local outcome, call = attempt(function(call)
    if call.http and not call.sse then
      call.http:begin()
    end
  end)
  if outcome and call then
    outcome:cancel()
    held_calls.check_cancelled(t, t:check(held_calls.signal_of(t)), call)
  end
end

---@param t Context
---@param attempt MakeRequest
local function unknown_type(t, attempt)
  local outcome = attempt(rpc.deliberate(work.with_members({ resultType = "deferred" })))
  if outcome then
    t:check("jsonrpc:result:unknown-type-invalid"):failed(outcome:wait())
  end
end

---@param t Context
---@param server Server
---@param connection Command
---@param method string
---@return MakeRequest attempt gives nothing if the driver cannot make the request, or the client has a result kept
local function attempt_at(t, server, connection, method)
  return function(reply, options)
    local position = #server:received(method) + 1
    server:once(method, reply)
    local outcome = connection:send(method, PARAMS[method], options)
    outcome.is_optional = true
    local call = t:wait(function()
      return server:received(method)[position] or outcome.report
    end) and server:received(method)[position]
    server.overrides = call and server.overrides or {}
    return call and outcome, call
  end
end

return scenario {
  title = "Each kind of request fails, reports progress, is cancelled, or gets a result of an unknown type",
  since = "2024-11-05",
  added = 3,
  checks = {
    REACHES_CALLER,
    "cancellation:signal:closes-stream",
    "cancellation:signal:notice-in-session",
    "cancellation:signal:notice-on-stdio",
    "jsonrpc:result:unknown-type-invalid",
    "progress:token:tracked",
  },
  cases = {
    errors = { run = errors },
    progress = { run = progress },
    cancellation = { run = cancellation, needs = { "cancel" } },
    ["unknown-type"] = { run = unknown_type },
  },
  circumstances = { except = { "later-page" } },
  run = function(t, case)
    driven(t, "make each kind of request")
    local is_modern = protocol.is_modern(t.revision)
    local has_signal = protocol.revision(t.revision).disconnect_is_defined
      and (t.transport == "http" or is_modern)
    if case.run == unknown_type and not is_modern or case.run == cancellation and not has_signal then
      t:not_applicable("this revision does not ask for it")
    end
    local server = t:server()
    local connection = work.begin(t, server)

    for _, method in ipairs(values.keys(PARAMS)) do
      case.run(t, attempt_at(t, server, connection, method))
      if t.has_failed_check then
        return
      end
    end
  end,
}
