local Sender = require("scenarios.lib.variety.sender")
local answering = require("scenarios.lib.answering")
local answers = require("peers.client.answers")
local inputs = require("harness.lua.mcp.inputs")
local members = require("harness.lua.mcp.variations.members")
local variations = require("harness.lua.mcp.variations")
local varied = require("peers.client.varied")
local variety = require("scenarios.lib.variety")

---A fixture may count on a root, and on a sample that is text.
---@param variation Variation
---@return boolean
local function suits_fixture(variation)
  local path = variation.path
  return #path > 2 or path[2] ~= "roots" and path[2] ~= "content"
end

---A stand-in has a form of its own, and may fail on an answer that it cannot use.
---@param variation Variation
---@return boolean
local function suits_stand_in(variation)
  return not values.has({ "action", "content", "roots" }, variation.path[2])
end

---@param client Client
---@param params table
---@param group Variation[]
---@param timeout_ms number
---@return Call call or the answer, if that was refused
local function call_and_answer(client, params, group, timeout_ms)
  local bend = { deliberate = true, timeout_ms = timeout_ms }
  if not protocol.is_modern(client.revision) then
    local answer, call = varied.apply_to(client, group), client:send("tools/call", params, bend)
    local refused = call:wait_for(function()
      return answer.call and (answer.call.status or 0) >= 400 and answer.call
    end)
    call:abort()
    return refused and refused:wait() or call
  end
  local asked = client:request("tools/call", params, bend)
  local retry = answers.retry_params(client, params, values.object(asked.result))
  for key, answer in pairs(retry.inputResponses or {}) do
    retry.inputResponses[key] = variations.apply({ result = answer }, group).result
  end
  return asked.ok and answering.finish(params, client:request("tools/call", retry, bend)) or asked
end

return scenario {
  title = "The server's requests for input are answered in every legal form",
  since = "2024-11-05",
  added = 3,
  checks = variety.checks(variety.OF_MEMBERS, variety.OF_BODIES, { "accept" }),
  circumstances = false,
  run = function(t)
    local capabilities, sender = inputs.capabilities(t.revision), nil
    for _, method in ipairs(values.keys(protocol.INPUT_CAPABILITY)) do
      local kind = protocol.INPUT_CAPABILITY[method]
      if capabilities[kind] and t:has_fixture(answering.fixture(t, kind)) then
        sender = sender or Sender.new(t, { capabilities = capabilities })
        local params = answering.params(t, answering.fixture(t, kind))
        local try = sender:trying(function(client, group, timeout_ms)
          if not protocol.is_modern(t.revision) then
            client:open_stream()
          end
          local call = call_and_answer(client, params, group, timeout_ms)
          local is_refused = call.ok and not answering.completed(call)
          return Sender.attempt_of(call, is_refused and values.show(call.result) or nil)
        end)
        local all = values.join(
          values.filter(
            members.of(t.revision, method .. " result", "result", inputs.ANSWERS[method]),
            t:stand_in(params.name) and suits_stand_in or suits_fixture
          ),
          not protocol.is_modern(t.revision) and kind == "sampling" and varied.of_transport(sender.client)
        )
        if not variety.try_if_taken(t, "the answer to " .. method, all, try) then
          return
        end
      end
    end
    if not sender then
      t:fixture(answering.fixture(t, "sampling"))
    end
  end,
}
