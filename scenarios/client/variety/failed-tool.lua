local builders = require("peers.server.builders")
local driven = require("scenarios.lib.driven")
local work = require("scenarios.lib.work")

local FAILURE = builders.tool_failure("The forecast is out of reach")
local SCHEMA = { type = "object", properties = { degrees = { type = "number" } }, required = { "degrees" } }

---@param outcome Command
---@return boolean whether the application can read the tool's own words, in a result or in an error
local function has_words(outcome)
  return json.encode(outcome.result or outcome.error or {}):find(FAILURE.content[1].text, 1, true) ~= nil
end

return scenario {
  title = "A tool that has an outputSchema fails, and so gives no structured content",
  since = "2025-06-18",
  added = 3,
  circumstances = false,
  checks = { "message:members:reads-any-form", "tools:content:delivered" },
  run = function(t)
    driven(t, "say what reached the application")
    if t.job.official_driver then
      t:not_applicable("a driver of the official suite does not say what reached the application")
    end
    local fails = builders.always(FAILURE)
    local typed = builders.tool(fails, { inputSchema = { type = "object" }, outputSchema = SCHEMA })
    local connection =
      work.begin(t, t:server({ tools = { test_simple_text = builders.tool(fails), typed = typed } }))
    local control = work.call(connection)
    if not has_words(control) then
      t:skip("needs a client that shows a tool's failure to its application")
    end

    if control.ok then
      t:check("tools:content:delivered"):received(control, { isError = true })
    end
    local called = work.call(connection, "typed")
    t:check("message:members:reads-any-form", control, called)
      :that(has_words(called), "a failure with an outputSchema is taken like one without", called:describe())
  end,
}
