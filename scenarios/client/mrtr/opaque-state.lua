local mrtr = require("scenarios.lib.mrtr")
local play_rounds = require("scenarios.lib.input_rounds")

return scenario {
  title = "The state looks like something that a client might decode, tidy or drop",
  needs = { "elicitation" },
  added = 1,
  checks = {
    "mrtr:retry:answers-inputs",
    "mrtr:retry:echoes-state",
    "mrtr:retry:fresh-id",
    "mrtr:retry:no-invented-state",
  },
  cases = mrtr.both_ways({
    base64 = { state = "a+b/c==" },
    json = { state = '{ "z": 1.0, "a": [9007199254740993] }' },
    empty = { state = "" },
    ["white-space"] = { state = " \t%20\r\n" },
    unicode = { state = "e\u{301}\u{0}\u{2028}\u{1F426}" },
    large = { state = ("0123456789abcdef"):rep(8192) },
  }),
  run = function(t, case)
    play_rounds(t, "tools/call", { { inputRequests = mrtr.ASK, requestState = case.state } }, case.manual)
  end,
}
