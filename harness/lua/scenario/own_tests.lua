-- The user's tests of a server's tools. Each is a requirement and a scenario of its own, so that reports,
-- baselines and gates take it as they take any other.
local catalogue = require("harness.lua.rules.catalogue")
local compile = require("native.schema").compile
local inputs = require("harness.lua.mcp.inputs")
local protocol = require("harness.lua.mcp.protocol")
local tasks = require("harness.lua.mcp.tasks")
local values = require("harness.lua.core.values")
local whole_call = require("peers.client.whole_call")

local get = values.get

---@class TestStep: OwnCall
---@field answer? table|"accept"|"decline"|"cancel"
---@field listed? boolean
---@field error? boolean
---@field refused? boolean|integer
---@field result? table
---@field text? string[]
---@field pattern? string
---@field schema? any

---@class OwnTest
---@field name string
---@field slug string
---@field steps TestStep[]
---@field revisions? string[]

---@class OwnTools
---@field tests OwnTest[]
---@field stand_ins table<string, StandIn>
---@field arguments string[] those of all the calls as JSON, for finding credentials

local own_tests = {}

---@param outcome WholeOutcome
---@return string text of its text blocks, or of its error
local function text_of(outcome)
  local texts = { get(outcome.error, "message") }
  for _, block in ipairs(values.array(get(outcome.result, "content"))) do
    texts[#texts + 1] = get(block, "text")
  end
  return table.concat(
    values.filter(texts, function(text)
      return type(text) == "string"
    end),
    "\n"
  )
end

---A breakdown is no refusal.
---@param outcome WholeOutcome
---@param wanted boolean|integer
---@return boolean
local function is_refused(outcome, wanted)
  local code, status = get(outcome.error, "code"), outcome.status or 0
  if wanted ~= true then
    return code == wanted
  end
  return status < 500 and code ~= protocol.INTERNAL_ERROR and (code ~= nil or status >= 400)
end

---@param check Check
---@param step TestStep
---@param outcome WholeOutcome
local function check_kind(check, step, outcome)
  local has_failed, kinds = get(outcome.result, "isError") == true, {}
  kinds[1] = step.error and "a result with isError" or nil
  kinds[#kinds + 1] = step.refused and (step.refused == true and "a refusal" or "error " .. step.refused)
    or nil
  local is_met = step.error and has_failed
    or step.refused and is_refused(outcome, step.refused)
    or not kinds[1] and outcome.ok and not has_failed
  check:that(
    is_met and not outcome.is_unfinished,
    kinds[1] and table.concat(kinds, ", or ") or "a result that is no error",
    outcome:describe()
  )
end

---@param t Context
---@param check Check
---@param schema any
---@param value any
---@param what string
local function check_fit(t, check, schema, value, what)
  local answer, problem = compile(schema):validate(value)
  if answer == "unknown" then
    t:miss(("%s could not be validated: %s"):format(what, assert(problem).words))
  elseif problem then
    check:value(false, problem.words, what .. problem.pointer, problem.observed)
  end
end

---@param t Context
---@param check Check
---@param step TestStep
---@param outcome WholeOutcome
local function check_content(t, check, step, outcome)
  local pointer, observed, expected = values.difference(outcome.result, step.result or outcome.result)
  if pointer then
    check:equal(observed, expected, "result" .. pointer)
  end
  local text, structured = text_of(outcome), get(outcome.result, "structuredContent")
  for _, part in ipairs(step.text or {}) do
    check:value(text:find(part, 1, true), "a text that has " .. values.show(part), "the text", text)
  end
  if step.pattern then
    check_fit(t, check, { pattern = step.pattern }, text, "the text")
  end
  if step.schema and not check:that(structured ~= nil, "structuredContent", "none").broken then
    check_fit(t, check, step.schema, structured, "structuredContent")
  end
end

---Only a test that gives an answer is asked for input, so that nothing is confirmed by accident.
---@param t Context
---@param test OwnTest
---@return Client
local function client_for(t, test)
  local answers = values.filter(test.steps, function(step)
    return step.answer
  end)[1]
  local of_tasks = protocol.is_modern(t.revision) and tasks.has_extension(t.capabilities) and tasks.DECLARING
  local capabilities = values.merge(answers and inputs.capabilities(t.revision) or nil, of_tasks or nil)
  local client = t:client({ fresh = true, capabilities = capabilities, substitute = false })
  if answers and not protocol.is_modern(t.revision) then
    client:open_stream()
  end
  return client
end

---@param t Context
---@param test OwnTest
---@param id string
local function play(t, test, id)
  if not test.revisions and not t:is_newest_of_era() then
    t:not_applicable('a test is played at the newest revision of each era, unless it has "revisions"')
  end
  local client = client_for(t, test)
  for _, step in ipairs(test.steps) do
    t:renew_deadline()
    local tool = values.filter(client:list("tools/list", "tools"), function(listed)
      return get(listed, "name") == step.tool
    end)[1]
    -- A mistyped name would be refused, too.
    local is_listed, check = tool ~= nil, t:check(id)
    if is_listed ~= (step.listed ~= false) then
      check:that(false, ("tools/list %s %s"):format(is_listed and "lacks" or "has", step.tool), "it does not")
      return
    end
    local action = step.answer == nil and "cancel"
      or type(step.answer) == "string" and step.answer
      or "accept"
    client.form_values = values.object(step.answer)
    client.handlers[inputs.ELICITATION] = action ~= "accept" and { action = action } or nil

    local outcome = whole_call(client, tool, { name = step.tool, arguments = step.arguments })

    check = t:check(id, outcome)
    check_kind(check, step, outcome)
    if not check.broken then
      check_content(t, check, step, outcome)
    end
    if check.broken then
      return
    end
  end
end

---@type table<Requirement[], true>
local extended = setmetatable({}, { __mode = "k" })

---@param job Job
---@param requirements Requirement[] gets one for each test, unless it has them
---@return ScenarioFile[]
function own_tests.declare(job, requirements)
  local tests, files = job.own_tools and job.own_tools.tests or {}, {}
  local requirement = tests[1] and not extended[requirements] and catalogue.declarer(requirements, job.tools)
  extended[requirements] = extended[requirements] or tests[1] and true
  for i, test in ipairs(tests) do
    local id, revisions = "tests:call:" .. test.slug, test.revisions or protocol.REVISIONS
    local scope = { role = "server", since = revisions[#revisions], through = revisions[1], added = 1 }
    if requirement then
      requirement(id)(
        values.merge(scope, { level = "POLICY", profile = "tests", by_default = 1, summary = test.name })
      )
    end
    local declared = values.merge(scope, { title = test.name, circumstances = false, alone = "always" })
    function declared.run(t)
      if not values.has(revisions, t.revision) then
        t:not_applicable('the test\'s "revisions" leave it out')
      end
      play(t, test, id)
    end
    local name = "server/tests/" .. test.slug
    files[i] = { name = name, path = job.tools, is_built_in = true, declared = declared, checks = { id } }
  end
  return files
end

return own_tests
