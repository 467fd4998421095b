-- Answers input requests, and retries with the answers.
local answers = require("peers.client.answers")
local values = require("harness.runtime.values")

local MOST_ROUNDS = 10

---@type Layer
return {
  rank = 50,
  features = { "input-auto", "input-manual", "elicitation", "sampling", "roots" },
  request = function(application, proceed, command)
    local params = command.params
    for _ = 0, MOST_ROUNDS do
      local report = proceed(values.merge(command, { params = params }))
      if values.get(report.result, "resultType") ~= "input_required" or command.manual then
        return report
      end
      params = answers.retry_params(application.client, command.params, report.result)
    end
    return { error = { message = "too many rounds of input" } }
  end,
}
