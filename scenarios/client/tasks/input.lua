local Scripted = require("scenarios.lib.tasks.scripted")
local inputs = require("harness.lua.mcp.inputs")

local function application_answers(t, connection, outcome, task)
  local shown = values.get(outcome:await("task"), "task", "inputRequests")
  -- An SDK may leave empty params out.
  local asked = {}
  for key, request in pairs(task.steps[1].inputRequests) do
    asked[key] = next(request.params or {}) and request or { method = request.method }
  end
  t:check("tasks:input:requests-noticed", outcome)
    :value(values.covers(shown, asked), "the input requests", "the application got", shown)
  local responses = {}
  for key, request in pairs(task.steps[1].inputRequests) do
    responses[key] = inputs.ANSWERS[request.method]
  end
  connection:request("tasks/update", { taskId = task.id, inputResponses = responses })
end

local function check_presented_once(t, connection, asked)
  for _, request in pairs(t:has("input-events") and not t.served and asked or {}) do
    local shown = values.filter(connection.events, function(event)
      return event.message.event == "input" and event.message.method == request.method
    end)
    local keys = values.filter(values.keys(asked), function(key)
      return asked[key].method == request.method
    end)
    if shown[1] then
      t:check("tasks:input:presented-once"):that(
        #shown <= #keys,
        ("the application gets %s once for each key"):format(request.method),
        ("%d times for %d"):format(#shown, #keys)
      )
    end
  end
end

return scenario {
  title = "A task asks for input in mid-flight, and repeats its requests after they are answered",
  needs = { "tasks-extension", "elicitation" },
  checks = {
    "tasks:input:answered-by-update",
    "tasks:input:answered-once",
    "tasks:input:presented-once",
    "tasks:input:requests-noticed",
    "tasks:input:same-trust",
    "tasks:input:watched-after-update",
  },
  run = function(t)
    local asked, options = {}, { capabilities = {}, answers = {} }
    for key, request in pairs({
      ["a b/c"] = inputs.CONFIRM,
      sample = inputs.SAMPLE,
      ["0"] = inputs.LIST_ROOTS,
    }) do
      local capability = protocol.INPUT_CAPABILITY[request.method]
      if t:has(capability) then
        asked[key], options.capabilities[capability] = request, {}
        options.answers[request.method] = inputs.ANSWERS[request.method]
      end
    end
    local waiting = { status = "input_required", inputRequests = asked }
    local steps = { waiting, waiting, waiting, Scripted.WORKING, Scripted.COMPLETED }
    -- A further question joins those that linger.
    if t:has("tasks-input") and t:catalogue_has(3) and not t.served then
      asked = values.merge(asked, { later = inputs.CONFIRM })
      steps[3] = { status = "input_required", inputRequests = asked }
    end
    local task = Scripted.new(t, { steps = steps })
    local connection = task:connect(task:server(), options)
    local outcome, is_automatic = task:call(connection), t:has("tasks-input")
    if not is_automatic then
      application_answers(t, connection, outcome, task)
    end
    task:settle(outcome)

    if is_automatic then
      local noticed = t:check("tasks:input:requests-noticed", outcome)
      if task.updates[1] or task.is_cancelled then
        noticed:that(true, "answers")
      else
        noticed:failed(outcome)
      end
      check_presented_once(t, connection, asked)
    end
    for _, key in ipairs(values.keys(asked)) do
      local sent, expected = task:answers_to(key), inputs.ANSWERS[asked[key].method]
      t:check("tasks:input:answered-by-update", outcome)
        :that(sent[1], "an answer under " .. values.show(key), "none")
      if sent[1] and is_automatic then
        t:check("tasks:input:same-trust", sent[1].call):value(
          t.served or values.covers(sent[1].answer, expected),
          "the handler's answer",
          "the answer",
          sent[1].answer
        )
      end
    end
    if task.updates[1] and (task.position > 1 or not task:is_waiting()) then
      t:check("tasks:input:watched-after-update", outcome)
        :that(task.is_seen_out, "polls until the task ends", "they stopped")
    end
  end,
}
