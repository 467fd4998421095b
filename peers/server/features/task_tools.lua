-- The fixture tools that run as tasks, in both eras. docs/fixtures.md says what each does.
local Poller = require("peers.tasks.poller")
local Task = require("peers.tasks.task")
local builders = require("peers.server.builders")
local coroutines = require("harness.lua.core.coroutines")
local hosting = require("peers.tasks.hosting")
local inputs = require("harness.lua.mcp.inputs")
local protocol = require("harness.lua.mcp.protocol")
local tasks = require("harness.lua.mcp.tasks")
local values = require("harness.lua.core.values")

local get = values.get

---@param text string
---@return Ending
local function saying(text)
  return { result = builders.tool_result(text) }
end

---@param call ServerCall
---@return boolean
local function can_elicit(call)
  return get(call.message:capabilities("client"), "elicitation") ~= nil
end

---@param call ServerCall
---@param work Work
local function run_plainly(call, work)
  local task = Task.start({}, work)
  coroutines.wait(function()
    return task:is_over() or not call:is_open()
  end)
  if call:is_open() then
    hosting.conclude(call, assert(task.ending))
  end
  task:cancel()
end

---@param support "optional"|"required"
---@param work fun(task: Task, call: ServerCall): Ending
---@return Fixture
local function task_tool(support, work)
  return builders.tool(function(call)
    local function working(task)
      return work(task, call)
    end
    if hosting.wants_task(call) then
      hosting.start(call, working)
    elseif call.modern and support == "required" then
      hosting.demand_extension(call)
    else
      run_plainly(call, working)
    end
  end, { inputSchema = { type = "object" }, execution = { taskSupport = support } })
end

---@param questions table<string, table>
---@return Fixture
local function asking(questions)
  return task_tool("optional", function(task, call)
    task:report(1)
    local answers = hosting.wants_task(call) and can_elicit(call) and task:ask(questions) or {}
    return saying("Answered: " .. values.show(answers))
  end)
end

---@param task Task
---@param call ServerCall
---@return Ending
local function compute(task, call)
  local seconds = get(call.params, "arguments", "seconds")
  task:report(1)
  task:pause(math.type(seconds) and seconds * 1000 or 0)
  return saying("Finished " .. values.show(get(call.params, "arguments", "label")))
end

local greet_as_task = task_tool("optional", function(_, call)
  return saying("Hello, " .. values.show(get(call.params, "inputResponses", "user_name", "content", "name")))
end)

---@param call ServerCall
local function ask_then_start(call)
  if call.modern and can_elicit(call) and not get(call.params, "inputResponses", "user_name") then
    call:result({ resultType = "input_required", inputRequests = { user_name = inputs.elicit("name") } })
  else
    greet_as_task.serve(call)
  end
end

---@param call ServerCall
local function sample_as_task(call)
  local method = inputs.SAMPLE.method
  local declared = call.message:capabilities("client")
  if call.modern or not get(declared, "sampling") then
    return call:result(builders.tool_result("The client cannot be asked for a sample."))
  end
  local is_task = call.message.revision == tasks.REVISION and tasks.takes(declared, method)
  local function ask(...)
    return call:ask(...) or { error = { message = "no answer" } }
  end
  local created = ask(method, values.merge(inputs.SAMPLE.params, { task = is_task and {} or nil }))
  local task = get(created.result, "task")
  local ending = task and Poller.new({ ask = ask }):follow(task) or created
  call:result(values.merge(builders.tool_result(values.show(ending.result or ending.error)), {
    isError = ending.error ~= nil,
  }))
end

---@type Feature
return {
  tools = {
    greet = builders.tool(function(call)
      local name = get(call.params, "arguments", "name")
      call:result(builders.tool_result(("Hello, %s!"):format(type(name) == "string" and name or "you")))
    end),
    slow_compute = task_tool("optional", compute),
    failing_job = task_tool("required", function()
      return { result = builders.tool_failure("The job went wrong.") }
    end),
    protocol_error_job = task_tool("optional", function()
      return {
        error = { code = protocol.INTERNAL_ERROR, message = "The job broke down", data = { step = 1 } },
      }
    end),
    confirm_delete = asking({ confirm = inputs.CONFIRM }),
    multi_input = asking({ user_name = inputs.elicit("name"), confirm = inputs.CONFIRM }),
    test_tool_with_task = builders.tool(ask_then_start, greet_as_task.listed),
    test_private_task = task_tool("optional", compute),
    test_task_sampling = builders.tool(sample_as_task),
  },
}
