-- A call of the client under test that the scripted server holds, and all that can become of it. Once it is
-- over, or if it never came, each method does nothing.
local builders = require("peers.server.builders")
local caches = require("scenarios.lib.caches")
local forms = require("scenarios.lib.checked.forms")
local held_calls = require("scenarios.lib.held_calls")
local input_flow = require("peers.server.input_flow")
local inputs = require("harness.lua.mcp.inputs")
local json = require("native.json")
local protocol = require("harness.lua.mcp.protocol")
local values = require("harness.lua.core.values")
local varied = require("peers.server.varied")
local variety = require("scenarios.lib.variety")

local get = values.get

local RETRY_MS = 10
local PROGRESS_STEP = 100
local QUESTIONS = {
  [inputs.ELICITATION] = inputs.CONFIRM,
  [inputs.SAMPLING] = inputs.SAMPLE,
  [inputs.ROOTS] = inputs.LIST_ROOTS,
  ping = { method = "ping" },
}

---@class AnswerForm
---@field text? string follows the words that make the answer unlike the others
---@field error? integer the code of an error to send instead
---@field stream? boolean on HTTP, an event stream even if there is only the response
---@field in_pieces? boolean it is written in two pieces
---@field varied? string the name of a legal variation

---@class HeldCall
---@field connection CheckedConnection
---@field t Context
---@field method string
---@field params table
---@field serial integer
---@field outcome Command
---@field call? ServerCall the latest request for it
---@field task? ScriptedTask
---@field reported number[] its progress
---@field rounds integer
---@field follows_cancellation? boolean
---@field requests_before? integer how many of its method had come when it was answered
local HeldCall = {}
HeldCall.__index = HeldCall

---@param connection CheckedConnection
---@param method string
---@param params table
---@return HeldCall
function HeldCall.new(connection, method, params)
  local checked = connection.checked
  checked.serial = checked.serial + 1
  return setmetatable({
    connection = connection,
    t = connection.t,
    method = method,
    params = params,
    serial = checked.serial,
    reported = json.array(),
    rounds = 0,
  }, HeldCall)
end

---@param call ServerCall
---@return boolean
function HeldCall:is_like(call)
  return call.method == self.method
    and values.filter(values.keys(self.params), function(key)
        return not values.same(call.params[key] or {}, self.params[key])
      end)[1]
      == nil
end

---@param self HeldCall
---@return ServerCall? call if it is still held
local function open_call(self)
  return not self.connection.checked.is_over and values.has(self.connection.held, self) and self.call or nil
end

---@param self HeldCall
---@return ServerCall? call if it was held until now
local function release(self)
  local call = open_call(self)
  self.connection.held = values.filter(self.connection.held, function(other)
    return other ~= self
  end)
  return call
end

---After a cut or a mistake of the server's, a client may fail all that it has under way.
---@param self HeldCall
---@param check fun(): Check
local function judge_unless_given_up(self, check)
  local connection = self.connection
  if connection.may_give_up and self.outcome.error then
    connection.checked.is_over = true
  else
    connection.checked:stop_if_broken(check())
  end
end

---An SDK may report progress of its own, as for each round of input.
---@param self HeldCall
---@return number[] reports those that the application has had, of any call's
local function progress_seen(self)
  return values.filter(held_calls.progress_seen(self.outcome), function(done)
    return type(done) ~= "number" or done >= PROGRESS_STEP
  end)
end

---@param form AnswerForm
---@return table
function HeldCall:result(form)
  local text = ("answer %d.%s"):format(self.serial, form.text or "")
  return self.method == "prompts/get" and builders.prompt_result(text)
    or self.method == "resources/read" and { contents = { { uri = self.params.uri, text = text } } }
    or self.method == "completion/complete" and { completion = { values = { text } } }
    or builders.tool_result(text)
end

---@param t Context
---@param is_stream? boolean
---@return Variation[]
function HeldCall.variations(t, is_stream)
  local is_sse = protocol.revision(t.revision).http_sse and t:has("http-sse")
  local framing = t.transport == "stdio" and "stdio"
    or is_sse and "http-sse"
    or is_stream and "stream"
    or "json"
  return varied.of_transport(t.revision, framing)
end

---@param call ServerCall
---@param result table
local function write_in_pieces(call, result)
  local text, exchange = json.encode(call:response(result)), call.sse and call.sse.http or call.http
  local framed = (exchange and "event: message\ndata: %s\n\n" or "%s\n"):format(text)
  local outlet = assert(exchange or call.stdio)
  call.answered = true
  forms.write_in_pieces(outlet, framed, function(piece)
    outlet:write(piece)
  end)
  if exchange and not call.sse then
    exchange:finish()
  end
end

---@param form AnswerForm
function HeldCall:respond(form)
  local call = release(self)
  if not call then
    return
  end
  self.requests_before = #call.server:received(self.method)
  if self.task then
    self.task.ending, self.task.steps[1] = { result = self:result(form) }, { status = "completed" }
    return
  elseif call.http then
    call.http.stream = form.stream
  end
  if form.error then
    call.deliberate = true
    return call:error(form.error, { message = ("error %d"):format(self.serial) })
  elseif form.in_pieces and not call.stream then
    return write_in_pieces(call, self:result(form))
  elseif form.varied and not call.stream then
    local group = forms.named(HeldCall.variations(self.t, form.stream), form.varied)
    -- How a body is framed is settled once its head has gone.
    varied.apply_to(call, group[1].kind == "framing" and get(call.http, "begun") and {} or group)
  end
  call:result(self:result(form))
end

---@param self HeldCall
---@param form AnswerForm
---@return string? id of the requirement that is about such an answer in particular
local function requirement_of(self, form)
  if form.varied then
    return variety.requirement_of(
      self.t,
      forms.named(HeldCall.variations(self.t, form.stream), form.varied)[1]
    )
  elseif form.in_pieces then
    return self.t.transport == "stdio" and "stdio:framing:reads-any-spelling"
      or "http:stream:reads-any-spelling"
  end
  return form.stream and "http:response:reads-both-forms" or form.text and "tools:content:delivered" or nil
end

---An answer that is not taken even on a new connection is at fault for its form, and not for its history.
---@param self HeldCall
---@param form AnswerForm
---@return string id
local function blame(self, form)
  local t, checked, of_form = self.t, self.connection.checked, requirement_of(self, form)
  if self.task then
    return self.call.modern and "tasks:handle:either-answer-handled"
      or "legacy-tasks:polling:needs-no-notification"
  elseif of_form and values.has(t.recorder.judge:requirement(of_form).revisions, t.revision) then
    local alone = checked:connect(self.connection.options):send(self.method, self.params)
    alone:respond(form)
    if alone.call and not values.covers(alone.outcome:wait().result, alone:result(form)) then
      return of_form
    end
  end
  return self.follows_cancellation and "cancellation:race:survived" or "jsonrpc:response:matched-by-id"
end

---@param form AnswerForm as it was answered
function HeldCall:judge(form)
  if not self.requests_before or self.connection.checked.is_over then
    return
  end
  local t, outcome, id = self.t, self.outcome:wait(), "jsonrpc:response:matched-by-id"
  local is_error = form.error and not self.task
  if is_error and self.call.server:received(self.method)[self.requests_before + 1] then
    return t:note("the client made the request again after its error, as it may")
  elseif is_error and outcome.ok and caches.has_fallback(self.call) then
    return t:note("the client fell back on a stale result, as it may")
  end
  judge_unless_given_up(self, function()
    if is_error then
      return t:check(id, self.call, outcome):that(
        outcome.error or get(outcome.result, "isError"),
        "an error reaches the caller",
        outcome:describe()
      )
    end
    local expected = self:result(form)
    return t:check(values.covers(outcome.result, expected) and id or blame(self, form), self.call)
      :received(outcome, expected)
  end)
  if self.reported[1] and outcome.ok then
    local check = t:check("progress:token:tracked", self.call, outcome)
    self.connection.checked:stop_if_broken(check:equal(progress_seen(self), self.reported, "its progress"))
  end
end

---@param form? AnswerForm
function HeldCall:answer(form)
  if open_call(self) then
    self:respond(form or {})
    self:judge(form or {})
  end
end

---Reports progress, if it was asked for, and waits for the application to be told.
function HeldCall:progress()
  local call = not self.task and open_call(self)
  -- An SDK may send a token with every call, whatever the application wants.
  if not call or call.meta.progressToken == nil or not self.outcome.sent.message.progress then
    return
  end
  table.insert(self.reported, self.serial * PROGRESS_STEP + #self.reported)
  held_calls.report(call, self.reported[#self.reported])
  self.t:wait(function()
    return progress_seen(self)[#self.reported] or self.outcome.report
  end)
  judge_unless_given_up(self, function()
    local check = self.t:check("progress:token:tracked", call, self.outcome)
    return check:equal(progress_seen(self), self.reported, "its progress")
  end)
end

---@param method string
---@param params? table
function HeldCall:notify(method, params)
  local call = not self.task and open_call(self)
  if call then
    call:notify(method, params)
  end
end

---@param self HeldCall
---@param call ServerCall
---@param question table
---@param has_state? boolean
---@return Check
local function ask_by_round(self, call, question, has_state)
  local t, checked, name = self.t, self.connection.checked, ("%d.%d"):format(self.serial, self.rounds)
  local key, state = "question " .. name, has_state and "state " .. name or nil
  call:result({ resultType = "input_required", inputRequests = { [key] = question }, requestState = state })
  local retry = self.connection:expect(self.method, self.outcome, self)
  local check = t:check("mrtr:retry:answers-inputs", call, retry or self.outcome)
  if not retry then
    release(self)
    if get(self.outcome.report, "message", "unsupported") then
      return check
    end
    -- A client need not retry, but one that has done so before is stuck.
    checked.retries = checked.retries or false
    local is_excused = self.outcome.report and (self.connection.may_give_up or not checked.retries)
    return is_excused and check
      or check:that(false, "a retry", "the call ended in " .. self.outcome:describe())
  end
  checked.retries = true
  self.call = retry
  local responses = values.object(retry.params.inputResponses)
  check:value(self:is_like(retry), "the params of the first request", "params", retry.params)
  check:value(
    values.covers(responses[key], inputs.ANSWERS[question.method]),
    "an answer to " .. key,
    "inputResponses",
    responses
  )
  if not check.broken then
    check = t:check(state and "mrtr:retry:echoes-state" or "mrtr:retry:no-invented-state", call, retry)
    check:equal(retry.params.requestState, state, "requestState")
  end
  for other in pairs(check.broken and {} or responses) do
    if not other:find(("question %d."):format(self.serial), 1, true) then
      return t:check("mrtr:retry:no-leak", retry)
        :value(false, "no other request's answers", "an answer to", other)
    end
  end
  return check
end

---Asks the client for input in the way of the revision, or pings it.
---@param method string
---@param has_state? boolean a modern round has a requestState
function HeldCall:ask(method, has_state)
  local call, question, t = not self.task and open_call(self), QUESTIONS[method], self.t
  if not call or method ~= "ping" and input_flow.lacking(call, { question }) then
    return
  elseif call.modern and self.connection.checked.retries == false then
    return
  elseif call.modern then
    self.rounds = self.rounds + 1
    return self.connection.checked:stop_if_broken(ask_by_round(self, call, question, has_state))
  end
  local response = call:ask(method, question.params)
  judge_unless_given_up(self, function()
    local expected = inputs.ANSWERS[method] or {}
    local id = method == "ping" and "ping:request:empty-result" or "input:request:answered"
    return t:check(id, call, response):that(response, "an answer to " .. method, "none in time"):value(
      values.covers(get(response, "result"), expected),
      values.show(expected),
      "the response",
      get(response, "value")
    )
  end)
end

---@param t Context
---@return string? id of the requirement that says how to cancel, if the revision does
local function signal_of(t)
  if protocol.is_modern(t.revision) then
    return t.transport == "http" and "cancellation:signal:closes-stream"
      or "cancellation:signal:notice-on-stdio"
  end
  return t.transport == "http"
      and protocol.revision(t.revision).disconnect_is_defined
      and "cancellation:signal:notice-in-session"
    or nil
end

---@param answered? "late"|"crossing" the server answers all the same: once it has been told, or just before
function HeldCall:cancel(answered)
  local t, call = self.t, not self.task and release(self)
  if not call then
    return
  end
  call.deliberate = true
  if answered == "crossing" then
    call:result(self:result({}))
  end
  self.outcome:cancel()
  self.connection.follows_cancellation = true
  table.insert(self.connection.lost, self)
  local id = answered ~= "crossing" and not self.connection.may_give_up and signal_of(t)
  if id and not held_calls.check_cancelled(t, t:check(id), call) then
    self.connection.checked.is_over = true
  elseif answered == "late" then
    call:result(self:result({}))
    table.insert(self.connection.checked.cancelled, self)
  elseif not answered and call.http then
    call.http:finish()
  end
end

---Ends its HTTP response without the answer. What the client makes of that call is not judged.
---@param how "cut"|"finish"|"reset"
function HeldCall:lose(how)
  local call = not (self.task or get(self.call, "stream")) and get(self.call, "http") and release(self)
  if call then
    call.deliberate, self.connection.may_give_up = true, true
    table.insert(self.connection.lost, self)
    call.http:begin()
    call.http[how](call.http)
  end
end

---Answers a request that the client never made.
function HeldCall:stray_response()
  local call = not self.task and open_call(self)
  if call then
    call.deliberate, self.connection.may_give_up = true, true
    call:send(values.merge(call:response(builders.tool_result("stray")), { id = 987654321 }))
  end
end

---Closes the connection of its legacy stream, and waits for the client to resume that.
function HeldCall:suspend()
  local call = not self.task and open_call(self)
  if not call then
    return
  end
  local stream = call:make_resumable()
  local closed = stream.exchange
  stream:prime()
  stream:suspend(RETRY_MS)
  self.t:wait(function()
    return stream.exchange ~= closed or self.outcome.report
  end)
  judge_unless_given_up(self, function()
    return self.t
      :check("stream:resume:reconnects", call)
      :that(stream.exchange ~= closed, "a GET that resumes the stream", "none")
  end)
end

return HeldCall
