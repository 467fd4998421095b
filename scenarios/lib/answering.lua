-- For scenarios that call a server's fixture which asks for input, in whichever way the revision has.
local answers = require("peers.client.answers")
local input_messages = require("requirements.lib.input_messages")
local inputs = require("harness.lua.mcp.inputs")
local protocol = require("harness.lua.mcp.protocol")
local values = require("harness.lua.core.values")

local answering = {}

local MRTR = "test_input_required_result_"

answering.PROMPT = MRTR .. "prompt"

---The fixture that asks once for each kind of input: in 2026-07-28, and in a legacy revision.
local FIXTURES = {
  elicitation = { MRTR .. "elicitation", "test_elicitation" },
  sampling = { MRTR .. "sampling", "test_sampling" },
  roots = { MRTR .. "list_roots", MRTR .. "list_roots" },
}

-- Of a stand-in, it is not known how many it has, and any server may ask again.
local MOST_ROUNDS = 8

local ARGUMENTS =
  { test_elicitation = { message = "Who is it?" }, test_sampling = { prompt = "Name a colour." } }

---Gives an answer, or nil for the usual one. With `{ deliberate = true }` beside it, it may break rules.
---@alias Answerer fun(request: table): any, Bend?

---@param t Context
---@param kind string a capability
---@return string name
function answering.fixture(t, kind)
  return FIXTURES[kind][protocol.is_modern(t.revision) and 1 or 2]
end

---@param t Context
---@param name string
---@return table params of a call of that fixture
function answering.params(t, name)
  return { name = t:fixture(name), arguments = ARGUMENTS[name] or {} }
end

---@param t Context
---@param capabilities? table by default, all that the revision has
---@return Client client that a legacy server can reach on any stream
function answering.client(t, capabilities)
  local client = t:client({ capabilities = capabilities or inputs.capabilities(t.revision) })
  if not protocol.is_modern(t.revision) then
    client:open_stream()
  end
  return client
end

---@param call Call
---@return boolean whether it ended in a final result that is no tool error
function answering.completed(call)
  return call.ok == true
    and not input_messages.asks(call.result)
    and values.get(call.result, "isError") ~= true
end

---@param call Call
---@param text string
---@return boolean whether it completed with that text somewhere in its result
function answering.repeats(call, text)
  return answering.completed(call) and call.response.raw:find(text, 1, true) ~= nil
end

---Calls a fixture, and answers what it asks.
---@param client Client
---@param params table
---@param answerer? Answerer
---@param most_retries? integer by default one, unless it is a stand-in
---@return Call last
---@return table[] asked the input requests that were answered
function answering.call(client, params, answerer, most_retries)
  local asked, bend = {}, nil
  local usual = values.merge(client, { handlers = {} }) --[[@as Client]]
  local wants_roots = protocol.is_modern(client.revision) or params.name == FIXTURES.roots[2]
  local function answer(request)
    -- A legacy server may ask for the roots at any time.
    if request.method == inputs.ROOTS and not wants_roots then
      return answers.result_for(usual, request)
    end
    table.insert(asked, request)
    local result
    if answerer then
      result, bend = answerer(request)
    end
    return result or not bend and answers.result_for(usual, request) or nil, bend
  end
  for kind in pairs(protocol.INPUT_CAPABILITY) do
    client:on(kind, answer)
  end
  local method = params.name == answering.PROMPT and "prompts/get" or "tools/call"
  local call = client:request(method, params)
  for _ = 1, most_retries or call.stand_in and MOST_ROUNDS or 1 do
    if not input_messages.asks(call.result) then
      break
    end
    local retry = answers.retry_params(client, params, call.result)
    call = client:request(method, retry, bend)
  end
  return call, asked
end

---As `call`, but ends the scenario unless the fixture asks, and completes when it is answered.
---@param t Context
---@param client Client
---@param params table
---@param answerer? Answerer
---@return Call last
---@return table[] asked
function answering.control(t, client, params, answerer)
  local call, asked = answering.call(client, params, answerer)
  t:control(call.response and { ok = true } or call)
  if not asked[1] or not answering.completed(call) then
    t:skip(("needs %s to ask for input and then complete; it gave %s"):format(params.name, call:describe()))
  end
  return call, asked
end

---For a fixture that has not asked a client for input of a kind which that declared. It need not ask, unless it
---does when the kind is declared in another way.
---@param t Context
---@param unasked Call
---@param params table
---@param capabilities table the other way
function answering.check_other_declaration(t, unasked, params, capabilities)
  if t:catalogue_has(3) and not unasked.stand_in then
    local _, asked = answering.call(answering.client(t, capabilities), params)
    if asked[1] then
      local expected = ("%s is taken like %s"):format(
        values.show(unasked.client.capabilities),
        values.show(capabilities)
      )
      t:check("message:members:reads-any-form", unasked):that(false, expected, unasked:describe())
    end
  end
end

---Makes the first attempt of a multi round-trip request, and ends the scenario unless it is asked for input.
---@param t Context
---@param client Client
---@param params table
---@param method? string by default tools/call
---@return table retry the parameters that answer it
---@return Call asked
function answering.first_round(t, client, params, method)
  local asked = t:control(client:request(method or "tools/call", params))
  if not input_messages.asks(asked.result) then
    t:skip(("needs %s to ask for input, which it did not"):format(params.name))
  end
  return answers.retry_params(client, params, asked.result), asked
end

---Answers whatever more a stand-in asks.
---@param params table
---@param call Call a retry
---@param is_patient? boolean and whatever a fixture asks beyond its rounds
---@return Call last
function answering.finish(params, call, is_patient)
  for _ = 1, (call.stand_in or is_patient) and MOST_ROUNDS or 0 do
    if input_messages.asks(call.result) then
      call = call.client:request(call.sent.method, answers.retry_params(call.client, params, call.result))
    end
  end
  return call
end

---@param check Check
---@param call Call
---@param what string
---@return Check
function answering.refuses(check, call, what)
  local is_refused = call.response and not answering.completed(call)
  return check:cite(call):that(is_refused, what .. " is refused", call:describe())
end

---@param check Check
---@param call Call
---@return Check
function answering.completes(check, call)
  -- A real tool may fail for reasons of its own.
  if call.stand_in and values.get(call.result, "isError") == true then
    return check
  end
  return check
    :succeeded(call)
    :that(answering.completed(call), "a final result that is no error", values.show(call.result))
end

return answering
