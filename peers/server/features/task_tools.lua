-- The fixture tools that run as tasks, in both eras. docs/fixtures.md says what each does.
local Job = require("peers.tasks.job")
local Pursuit = require("peers.tasks.pursuit")
local hosting = require("peers.tasks.hosting")
local inputs = require("peers.inputs")
local kit = require("peers.server.kit")
local protocol = require("peers.protocol")
local tasks = require("harness.runtime.tasks")
local terms = require("peers.tasks.terms")
local values = require("harness.runtime.values")

local get = values.get

---@param text string
---@return Ending
local function saying(text)
  return { result = kit.tool_result(text) }
end

---@param call ServerCall
---@return boolean
local function can_elicit(call)
  return get(call.message:capabilities("client"), "elicitation") ~= nil
end

---@param call ServerCall
---@param work Work
local function run_plainly(call, work)
  local job = Job.start({}, work)
  tasks.wait(function()
    return job:is_over() or not call:is_open()
  end)
  if call:is_open() then
    hosting.conclude(call, assert(job.ending))
  end
  job:cancel()
end

---@param support "optional"|"required"
---@param work fun(job: Job, call: ServerCall): Ending
---@return Fixture
local function task_tool(support, work)
  return kit.tool(function(call)
    local function working(job)
      return work(job, call)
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
  return task_tool("optional", function(job, call)
    job:report(1)
    local answers = hosting.wants_task(call) and can_elicit(call) and job:ask(questions) or {}
    return saying("Answered: " .. values.show(answers))
  end)
end

---@param job Job
---@param call ServerCall
---@return Ending
local function compute(job, call)
  local seconds = get(call.params, "arguments", "seconds")
  job:report(1)
  job:pause(math.type(seconds) and seconds * 1000 or 0)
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
    return call:result(kit.tool_result("The client cannot be asked for a sample."))
  end
  local is_task = call.message.revision == terms.REVISION and terms.takes(declared, method)
  local function ask(...)
    return call:ask(...) or { error = { message = "no answer" } }
  end
  local created = ask(method, values.merge(inputs.SAMPLE.params, { task = is_task and {} or nil }))
  local task = get(created.result, "task")
  local ending = task and Pursuit.new({ ask = ask }):follow(task) or created
  call:result(values.merge(kit.tool_result(values.show(ending.result or ending.error)), {
    isError = ending.error ~= nil,
  }))
end

---@type Feature
return {
  tools = {
    greet = kit.tool(function(call)
      local name = get(call.params, "arguments", "name")
      call:result(kit.tool_result(("Hello, %s!"):format(type(name) == "string" and name or "you")))
    end),
    slow_compute = task_tool("optional", compute),
    failing_job = task_tool("required", function()
      return { result = kit.tool_failure("The job went wrong.") }
    end),
    protocol_error_job = task_tool("optional", function()
      return {
        error = { code = protocol.INTERNAL_ERROR, message = "The job broke down", data = { step = 1 } },
      }
    end),
    confirm_delete = asking({ confirm = inputs.CONFIRM }),
    multi_input = asking({ user_name = inputs.elicit("name"), confirm = inputs.CONFIRM }),
    test_tool_with_task = kit.tool(ask_then_start, greet_as_task.listed),
    test_private_task = task_tool("optional", compute),
    test_task_sampling = kit.tool(sample_as_task),
  },
}
