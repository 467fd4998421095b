local calls = require("scenarios.lib.calls")
local cancelling = require("scenarios.lib.own.cancelling")
local draw = require("scenarios.lib.own.drawn_arguments")
local probes = require("scenarios.lib.probes")
local surroundings = require("scenarios.lib.own.surroundings")
local try_bad_arguments = require("scenarios.lib.bad_arguments")
local whole_call = require("peers.client.whole_call")

local MOST_UNANSWERED = 2

---@param t Context
---@param tool any
---@return boolean
local function is_due(t, tool)
  return calls.takes_any_arguments(t, tool)
    and type(tool.name) == "string"
    and not calls.is_named(t, tool.name)
end

---@param t Context
---@return Client
---@return any[] tools
local function connect(t)
  local client = t:client({ fresh = true, substitute = false })
  return client, client:list("tools/list", "tools")
end

---Nobody has said how long it takes with these arguments, so it is cancelled rather than timed out.
---@param client Client
---@param tool table
---@param arguments table
---@return WholeOutcome
local function call(client, tool, arguments)
  return whole_call(client, tool, { name = tool.name, arguments = arguments }, function(params)
    local sent = client:send("tools/call", surroundings.with_token(client, params))
    cancelling.await_end(sent)
    return sent
  end)
end

---@param t Context
---@param state { client: Client } gets another if this one is lost
---@param tool table
---@return string? why it could not be judged
---@return string? detail
local function judge(t, state, tool)
  local sets, why_not = draw(tool, t.revision)
  local worked, answered, unanswered = nil, nil, 0
  for _, arguments in ipairs(sets) do
    t:renew_deadline()
    local outcome = call(state.client, tool, arguments)
    if outcome.last.response or probes.is_refused(outcome.last) then
      answered, worked = answered or outcome, worked or calls.worked(outcome) and outcome
    else
      t:renew_deadline()
      state.client:close()
      state.client, unanswered = connect(t), unanswered + 1
      if unanswered == MOST_UNANSWERED then
        break
      end
    end
  end
  if worked and not worked.was_task and unanswered == 0 then
    try_bad_arguments(t, state.client, tool, worked.first)
  end
  if not sets[1] then
    return "had no arguments that could be drawn", why_not
  elseif not answered then
    return "gave no answer in time"
  elseif not worked and (tool.outputSchema or not answered.ok) then
    local said = values.get(answered.result, "content", 1, "text")
    return "never worked", said and values.show(said, 120) or answered:describe()
  end
end

return scenario {
  title = "Each tool that is marked read-only is called, with arguments drawn from its schema",
  since = "2024-11-05",
  added = 3,
  checks = { "shape:server:tools", "tools:call:validates-arguments", "tools:result:fits-output-schema" },
  circumstances = false,
  run = function(t)
    if not t.job.call_read_only then
      t:not_applicable("needs --call-read-only")
    end
    local client, tools = connect(t)
    local state, missed = { client = client }, {}
    local due = values.filter(tools, function(tool)
      return is_due(t, tool)
    end)
    if not due[1] then
      t:not_applicable("no tool is marked read-only, but for those that are named or excluded")
    end
    for _, tool in ipairs(due) do
      local why, detail = judge(t, state, tool)
      if why and not calls.is_tested(t, tool.name) then
        missed[why] = missed[why] or { detail = detail and (" (%s: %s)"):format(tool.name, detail) }
        table.insert(missed[why], tool.name)
      end
    end
    for _, why in ipairs(values.keys(missed)) do
      t:miss(("%s %s%s"):format(table.concat(missed[why], ", "), why, missed[why].detail or ""))
    end
    if next(missed) then
      t:miss("give each such read-only tool arguments, with a test or --call, or --exclude it")
    end
  end,
}
