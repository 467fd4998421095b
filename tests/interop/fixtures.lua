-- Holds a fixture server to the contract in docs/fixtures.md.
local answers = require("peers.client.answers")

requirement "fixtures:contract:kept" {
  level = "MUST",
  role = "server",
  summary = "Each fixture does as documented.",
}

local TASKS = { extensions = { ["io.modelcontextprotocol/tasks"] = {} } }
local EVERYTHING = { elicitation = {}, sampling = {}, roots = {} }

local function tool(name, arguments, expected, more)
  return values.merge(
    { method = "tools/call", params = { name = name, arguments = arguments }, expected = expected },
    more
  )
end

local function asking(suffix, rounds, expected)
  return tool(
    "test_input_required_result_" .. suffix,
    {},
    expected or "text",
    { era = "modern", rounds = rounds }
  )
end

local function prompt(name, arguments, expected, more)
  return values.merge(tool(name, arguments, expected, more), { method = "prompts/get" })
end

local function resource(uri, expected, method, more)
  return values.merge(
    { method = method or "resources/read", params = { uri = uri }, expected = expected },
    more
  )
end

local LEGACY = { era = "legacy" }
local TASK = { era = "modern", task = true, needs = "extensions.io.modelcontextprotocol/tasks" }
local SUBSCRIBING = { era = "legacy", needs = "resources.subscribe" }

-- `expected` is a pattern for the JSON of the outcome, and `rounds` the input keys asked for in turn.
local FIXTURES = {
  tool("test_simple_text", {}, '"type":"text"'),
  tool("test_image_content", {}, '"data":"iVBOR.*image/png'),
  tool("test_audio_content", {}, '"data":"UklGR.*audio/wav'),
  tool("test_embedded_resource", {}, "test://embedded%-resource"),
  tool("test_multiple_content_types", {}, '"text".*"image".*"resource"'),
  tool("test_error_handling", {}, '"isError":true'),
  tool("test_tool_with_progress", {}, "text", { meta = { progressToken = "p" }, notifications = 3 }),
  tool("test_tool_with_logging", {}, "text", { era = "legacy", notifications = 3 }),
  tool("test_logging_tool", {}, "text", { era = "modern", notifications = 0, optional = true }),
  tool("test_logging_tool", {}, "text", {
    era = "modern",
    optional = true,
    notifications = 3,
    meta = { ["io.modelcontextprotocol/logLevel"] = "info" },
  }),
  tool("test_sampling", { prompt = "hi" }, "teal", LEGACY),
  tool("test_elicitation", { message = "hi" }, "accept.*sparrow", LEGACY),
  tool("test_elicitation_sep1034_defaults", {}, "30.*John Doe.*95%.5.*active.*true", LEGACY),
  tool("test_elicitation_sep1330_enums", {}, "legacyEnum.*option1", LEGACY),
  tool("test_streaming_elicitation", {}, "text", { notifications = 0 }),
  tool("json_schema_2020_12_tool", { email = "a", address = { city = "b" } }, "city"),
  tool("json_schema_2020_12_tool", { contactMethod = "phone", email = "a" }, '"isError":true'),
  tool(
    "test_x_mcp_header",
    { region = "north" },
    "region=north",
    { era = "modern", headers = { ["Mcp-Param-Region"] = "north" } }
  ),
  tool("test_missing_capability", {}, "%-32021.*sampling", { era = "modern", capabilities = {} }),
  asking("elicitation", { "user_name" }, "Hello, sparrow"),
  asking("sampling", { "capital_question" }),
  asking("list_roots", { "client_roots" }),
  asking("request_state", { "confirm" }, "state%-ok"),
  asking("multiple_inputs", { "client_roots greeting user_name" }),
  asking("multi_round", { "step1", "step2" }),
  values.merge(asking("tampered_state", { "confirm" }, "%-32602"), { tamper = true }),
  values.merge(asking("capabilities", { "client_roots" }), { capabilities = { roots = {} } }),
  prompt("test_simple_prompt", {}, '"type":"text"'),
  prompt("test_prompt_with_arguments", { arg1 = "one", arg2 = "two" }, "one.*two"),
  prompt("test_prompt_with_embedded_resource", { resourceUri = "test://given" }, 'test://given.*"text"'),
  prompt("test_prompt_with_image", {}, 'image/png.*"text"'),
  prompt("test_input_required_result_prompt", {}, "sparrow", { era = "modern", rounds = { "user_context" } }),
  {
    method = "completion/complete",
    params = {
      ref = { type = "ref/prompt", name = "test_prompt_with_arguments" },
      argument = { name = "arg1", value = "" },
    },
    expected = '"values":%[',
  },
  resource("test://static-text", '"text":'),
  resource("test://static-binary", '"blob":"iVBOR'),
  resource("test://template/123/data", 'id\\":\\"123'),
  resource("test://watched-resource", "^{}$", "resources/subscribe", SUBSCRIBING),
  resource("test://watched-resource", "^{}$", "resources/unsubscribe", SUBSCRIBING),
}

local TASK_FIXTURES = {
  tool("greet", { name = "Ada" }, "Hello, Ada!"),
  tool("slow_compute", { seconds = 0, label = "sum" }, "Finished sum"),
  tool("slow_compute", { seconds = 0.01, label = "sum" }, 'Finished sum.*"completed"', TASK),
  tool("failing_job", {}, '"isError":true.*"completed"', TASK),
  tool("protocol_error_job", {}, '%-32603.*"failed"', TASK),
  tool("confirm_delete", { filename = "f" }, "Deleted f", TASK),
  tool("multi_input", {}, 'sparrow.*"completed"', TASK),
  tool(
    "test_tool_with_task",
    {},
    "Hello, sparrow",
    values.merge(TASK, { rounds = { "user_name" }, optional = true })
  ),
}

local function finish_task(t, client, call)
  local task = { taskId = call.result.taskId }
  local bend = { headers = { ["Mcp-Name"] = task.taskId } }
  repeat
    t:pause(call.result.pollIntervalMs)
    call = t:control(client:request("tasks/get", task, bend))
    if call.result.inputRequests then
      t:control(client:request("tasks/update", answers.retry_params(client, task, call.result), bend))
    end
  until call.result.status == "completed" or call.result.status == "failed"
  return call
end

local function try(t, client, fixture)
  client.capabilities = fixture.capabilities or values.merge(EVERYTHING, fixture.task and TASKS)
  client.notifications = {}
  local params, rounds = values.merge(fixture.params, { _meta = fixture.meta }), {}
  local call = client:request(fixture.method, params, { headers = fixture.headers })
  while values.get(call.result, "resultType") == "input_required" do
    rounds[#rounds + 1] = table.concat(values.keys(call.result.inputRequests), " ")
    local retry = answers.retry_params(client, params, call.result)
    retry.requestState = fixture.tamper and retry.requestState .. "x" or retry.requestState
    call = client:request(fixture.method, retry)
  end
  call = fixture.task and finish_task(t, client, t:control(call)) or call
  t:wait(function()
    return #client.notifications >= (fixture.notifications or 0)
  end)
  local outcome = json.encode(call.result or call.error or "nothing")
  t:check("fixtures:contract:kept", call)
    :that(
      outcome:find(fixture.expected),
      values.show(fixture.params) .. " to give " .. fixture.expected,
      outcome
    )
    :equal(rounds, fixture.rounds or {}, "the rounds of input")
    :equal(#client.notifications, fixture.notifications or #client.notifications, "notifications:")
end

local function try_reconnection(t, client)
  local call = client:request("tools/call", { name = "test_reconnection", arguments = {} })
  local resumed = client:transmit({}, {
    verb = "GET",
    body = "",
    headers = { ["Last-Event-ID"] = call.channel.server.last_event_id },
  })
  t:check("fixtures:contract:kept", call, resumed)
    :equal(call.ended, "clean", "the end of the first stream")
    :that(
      t:wait(function()
        return call.request.response
      end),
      "the result on the resumed stream"
    )
end

return scenario {
  title = "Every fixture is used once",
  since = "2025-11-25",
  cases = {
    core = { fixtures = FIXTURES },
    tasks = { fixtures = TASK_FIXTURES },
  },
  run = function(t, case)
    local era = protocol.is_modern(t.revision) and "modern" or "legacy"
    t:fixture(case.fixtures[1].params.name)
    local client = t:client { capabilities = EVERYTHING, resumes = false }
    -- Which stream a notification takes is the SDK's doing.
    if era == "legacy" then
      client:open_stream()
      -- Some SDKs log nothing until they are told a level.
      client:request("logging/setLevel", { level = "info" })
    end
    for _, fixture in ipairs(case.fixtures) do
      local is_offered = not fixture.optional or t:has_fixture(fixture.params.name)
      if is_offered and (fixture.era or era) == era and (not fixture.needs or t:has(fixture.needs)) then
        try(t, client, fixture)
      end
    end
    if era == "legacy" and t.transport == "http" and t:has_fixture("test_reconnection") then
      try_reconnection(t, client)
    end
  end,
}
