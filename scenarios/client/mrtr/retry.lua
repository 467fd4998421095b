local inputs = require("harness.lua.mcp.inputs")
local mrtr = require("scenarios.lib.mrtr")
local play_rounds = require("scenarios.lib.input_rounds")

local ROUNDS = {
  ["state-and-input"] = { { inputRequests = mrtr.ASK, requestState = "first" } },
  ["input-only"] = { { inputRequests = mrtr.ASK } },
  ["state-only"] = { { requestState = "first" } },
  -- A client that keeps what it had before gives itself away in the second and third retry.
  ["state-changes-then-goes"] = {
    { inputRequests = mrtr.ASK, requestState = "first" },
    { inputRequests = { again = inputs.CONFIRM }, requestState = "second" },
    { inputRequests = { last = inputs.CONFIRM } },
  },
}

local cases = {
  ["tools-call/every-input"] = {
    method = "tools/call",
    rounds = {
      {
        inputRequests = { who = inputs.CONFIRM, ["a b/c"] = inputs.SAMPLE, ["0"] = inputs.LIST_ROOTS },
      },
    },
    needs = { "elicitation", "sampling", "roots" },
  },
  ["tools-call/two-of-a-kind"] = {
    added = 3,
    method = "tools/call",
    rounds = {
      { inputRequests = { first = inputs.CONFIRM, First = inputs.CONFIRM, constructor = inputs.CONFIRM } },
    },
    needs = { "elicitation" },
  },
  ["tools-call/key-and-state-again"] = {
    added = 3,
    method = "tools/call",
    rounds = {
      { inputRequests = { who = inputs.CONFIRM }, requestState = "same" },
      { inputRequests = { who = inputs.SAMPLE }, requestState = "same" },
    },
    needs = { "elicitation", "sampling" },
  },
}
for method in pairs(mrtr.PARAMS) do
  for name, rounds in pairs(ROUNDS) do
    local needs = { rounds[1].inputRequests and "elicitation" }
    local official = method == "tools/call" and { "sep-2322-client-request-state" } or nil
    cases[method:gsub("/", "-") .. "/" .. name] =
      { method = method, rounds = rounds, needs = needs, official = official }
  end
end

return scenario {
  title = "The server asks for input, and the client retries",
  added = 1,
  checks = {
    "mrtr:retry:answers-inputs",
    "mrtr:retry:echoes-state",
    "mrtr:retry:fresh-id",
    "mrtr:retry:no-invented-state",
  },
  cases = mrtr.both_ways(cases),
  run = function(t, case)
    play_rounds(t, case.method, case.rounds, case.manual)
  end,
}
