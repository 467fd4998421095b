local answering = require("scenarios.lib.answering")
local answers = require("peers.client.answers")
local further = require("scenarios.lib.further")
local input_messages = require("requirements.lib.input_messages")

local ROUNDS, WRONG = "test_input_required_result_multi_round", { deliberate = true }

---Changes the high bits too, since Base64 may ignore the low bits of a character.
---@param state string
---@param position integer among its characters
---@return string
local function altered(state, position)
  local first, after = utf8.offset(state, position), utf8.offset(state, position + 1)
  return state:sub(1, first - 1) .. (state:find("^[A-Za-f]", first) and "z" or "A") .. state:sub(after)
end

---A signature may be compared only as far as it goes, or only if it is there.
---@param state string
---@return string[]
local function shortened(state)
  local length = assert(utf8.len(state, 1, -1, true))
  local dot = state:reverse():find(".", 2, true)
  local unsigned = dot and dot < #state and state:sub(1, -dot - 1) or nil
  local cut = length > 4 and state:sub(1, utf8.offset(state, length - 3) - 1)
  return values.filter({ cut, unsigned or false, unsigned and unsigned .. "." }, function(forgery)
    return forgery and forgery ~= state
  end)
end

---@param state string
---@return string[]
local function forgeries(state)
  local length = assert(utf8.len(state, 1, -1, true))
  local middle = (length + 1) // 2
  return {
    altered(state, 1),
    altered(state, middle),
    altered(state, math.max(length - 4, 1)),
    state:sub(1, utf8.offset(state, middle) - 1),
    '{"round":1,"ok":true}',
  }
end

---Only the other fixture promises to protect its state, so this one counts if it does so in its first round.
---@param t Context
---@param client Client
local function try_later_round(t, client)
  local params = answering.params(t, ROUNDS)
  local function forge(retry)
    local state = retry.requestState
    local is_text = type(state) == "string" and state ~= ""
    local forged = is_text and altered(state, math.max(assert(utf8.len(state, 1, -1, true)) - 4, 1))
    return forged and client:request("tools/call", values.merge(retry, { requestState = forged }), WRONG)
  end
  local retry = answering.first_round(t, client, params)
  local control = forge(retry)
  local second = control and control.error and client:request("tools/call", retry)
  local call = second
    and input_messages.asks(second.result)
    and forge(answers.retry_params(client, params, second.result))
  if call then
    answering.refuses(
      t:check("mrtr:state:tampering-refused", control),
      call,
      "an altered state of the second round"
    )
  end
end

return scenario {
  title = "The state comes back changed in one character, cut short, or made up",
  official = { "input-required-result-tampered-state" },
  checks = { "mrtr:state:tampering-refused" },
  run = function(t)
    local params, client =
      answering.params(t, "test_input_required_result_tampered_state"), answering.client(t)
    answering.control(t, client, params)
    local retry = answering.first_round(t, client, params)
    if type(retry.requestState) ~= "string" or retry.requestState == "" then
      t:skip("needs the fixture to give a state")
    end

    local given = retry.requestState
    for _, state in ipairs(values.join(forgeries(given), further.cases(t, shortened(given)))) do
      local call = client:request("tools/call", values.merge(retry, { requestState = state }), WRONG)
      answering.refuses(t:check("mrtr:state:tampering-refused"), call, "the state " .. values.show(state))
    end
    -- A server may remember that it has verified a state, by a part that the forgery shares.
    if further.is_due(t) and not t.has_failed_check and client:request("tools/call", retry).ok then
      for _, state in ipairs(forgeries(given)) do
        local call = client:request("tools/call", values.merge(retry, { requestState = state }), WRONG)
        answering.refuses(
          t:check("mrtr:state:tampering-refused"),
          call,
          "after the true state, " .. values.show(state)
        )
      end
    end
    if further.is_due(t) and t:has_fixture(ROUNDS) and not t:stand_in(ROUNDS) then
      try_later_round(t, client)
    end
  end,
}
