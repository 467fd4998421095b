local features = require("peers.server.features")
local gateways = require("scenarios.lib.gateways")
local inputs = require("harness.lua.mcp.inputs")
local logs = require("harness.lua.mcp.logs")
local tasks = require("harness.lua.mcp.tasks")

local CARRIED = "gateway:capability:carried"

---@param t GatewayContext
---@param user GatewayUser
---@param capability string
---@param method string
---@param params table
---@return Check check that it was served
---@return Call call
---@return ServerCall? arrived
local function use(t, user, capability, method, params)
  local call, arrived = user:exchange(method, params)
  local what = ("%s, for the declared %s,"):format(method, capability)
  return t:check(CARRIED, user.hello, arrived):succeeded(call, what), call, arrived
end

---@param t GatewayContext
---@param user GatewayUser
local function complete(t, user)
  local prompt = user.offered.prompts and t:find_listed(user.client, "prompts/list", gateways.PROMPT)
  if prompt then
    local params =
      { ref = { type = "ref/prompt", name = prompt.name }, argument = { name = "topic", value = "a" } }
    local check, call = use(t, user, "completions", "completion/complete", params)
    gateways.check_arrival(check, "client", call.result, { completion = { values = { "a1" } } }, "result")
  end
end

---@param t GatewayContext
---@param user GatewayUser
local function log(t, user)
  local is_modern, line = protocol.is_modern(t.revision), { level = "emergency", data = "from the upstream" }
  user:open_stream()
  local work = user:hold("logging", { _meta = is_modern and { [logs.LEVEL_KEY] = "error" } or nil })
  local held = assert(work.held)
  local sent = (not held.modern or held.meta[logs.LEVEL_KEY])
      and gateways.sent(t, function()
        held:notify(logs.METHOD, line)
      end)
    or nil
  held:result(gateways.DONE)
  local told = sent
    and t:wait(function()
      return user:told(logs.METHOD, function(params)
        return json.encode(params):find(line.data, 1, true)
      end)
    end)
  t:check(CARRIED, user.hello, work.call:wait(), held, sent, told):that(
    told,
    "the upstream's log message at the client, for the declared logging",
    sent and "it never came" or "the gateway asked the upstream for none"
  )
end

---@param t GatewayContext
---@param user GatewayUser
local function run_task(t, user)
  local is_modern = protocol.is_modern(t.revision)
  local tool = t:listed(user.client, "tools/list", "slow_compute")
  if not is_modern and tasks.support_of(tool) == "forbidden" then
    return
  end
  local meta = is_modern and { [META.client_capabilities] = tasks.DECLARING } or nil
  local params = { name = tool.name, arguments = {}, task = not is_modern and {} or nil, _meta = meta }
  local _, call = use(t, user, "tasks", "tools/call", params)
  local id = values.get(call.result, "taskId") or values.get(call.result, "task", "taskId")
  if type(id) == "string" then
    use(t, user, "tasks", "tasks/get", { taskId = id, _meta = meta })
  end
end

---There is nothing to use these on, but the gateway has to know the methods.
---@param t GatewayContext
---@param user GatewayUser
local function try_without_target(t, user)
  local offered, is_modern, name = user.offered, protocol.is_modern(t.revision), "mcpspar-none"
  local has_tasks = is_modern and tasks.has_extension(offered) or not is_modern and offered.tasks
  local requests = {
    ["completion/complete"] = offered.completions
      and { ref = { type = "ref/prompt", name = name }, argument = { name = name, value = "" } },
    ["resources/subscribe"] = not is_modern and values.get(offered, "resources", "subscribe") and {
      uri = "test://" .. name,
    } or nil,
    ["tasks/get"] = has_tasks
        and { taskId = name, _meta = is_modern and { [META.client_capabilities] = tasks.DECLARING } or nil }
      or nil,
  }
  for _, method in ipairs(values.keys(requests)) do
    local call, arrived =
      user:exchange(method, requests[method], rpc.error(protocol.METHOD_NOT_FOUND), { deliberate = true })
    t:check(CARRIED, user.hello, call, arrived):that(
      values.get(call.error, "code") ~= protocol.METHOD_NOT_FOUND,
      method .. " is known, as its capability is declared",
      call:describe()
    )
  end
end

---The client has declared nothing, so the gateway has to answer by itself whatever it declares upstream.
---@param t GatewayContext
---@param user GatewayUser
---@param arrived ServerCall
local function ask_for_undeclared(t, user, arrived)
  local declared = values.object(arrived.message:capabilities("client"))
  local requests = values.filter({ inputs.SAMPLE, inputs.LIST_ROOTS, inputs.CONFIRM }, function(request)
    local capability = protocol.INPUT_CAPABILITY[request.method]
    local is_known = capability ~= "elicitation"
      or protocol.revision(arrived.message.revision).elicitation_modes
    return declared[capability] and is_known
  end)
  if requests[1] and not arrived.modern and t.transport == "http" then
    local _, other = gateways.user(t):call()
    -- A session that all clients share has to declare what any of them may have.
    requests = other and other:session() == arrived:session() and {} or requests
  end
  for _, request in ipairs(requests) do
    local inquiry = user:inquire(request)
    t:check(CARRIED, user.hello, table.unpack(inquiry.cited)):that(
      inquiry.answer,
      ("an answer to %s, which it declares upstream"):format(request.method),
      "there was none, as the client has not declared it"
    )
    if not inquiry.answer then
      return
    end
  end
end

return scenario {
  title = "Each capability that the gateway declares is used",
  since = "2024-11-05",
  added = 3,
  cases = values.merge(gateways.ERAS, { ["tools-only-upstream"] = { capabilities = { tools = {} } } }),
  checks = { CARRIED },
  ---@param t GatewayContext
  run = function(t, case)
    local server = gateways.server(t, case, { capabilities = case.capabilities })
    server.tools.slow_compute = features.fixtures.tools.slow_compute
    local user = gateways.user(t)
    local offered, is_modern = user.offered, protocol.is_modern(t.revision)
    local _, control, arrived = use(t, user, "tools", "tools/call", { name = user.tool, arguments = {} })
    t:control(control)

    for _, list in ipairs({ "prompts", "resources" }) do
      if offered[list] then
        use(t, user, list, list .. "/list", {})
      end
    end
    if offered.logging and not is_modern then
      use(t, user, "logging", "logging/setLevel", { level = "error" })
    end
    if case.capabilities then
      return try_without_target(t, user)
    end
    if offered.resources then
      -- The rules know which code each era has for that.
      user:exchange("resources/read", { uri = "test://mcpspar-missing" })
    end
    if offered.completions and server:offers(t:arrived(arrived).message.revision).completions then
      complete(t, user)
    end
    if offered.logging then
      log(t, user)
    end
    local has_own_tasks = protocol.revision(t.revision).core_tasks and tasks.takes(offered, "tools/call")
    if is_modern and tasks.has_extension(offered) or has_own_tasks then
      run_task(t, user)
    end
    ask_for_undeclared(t, user, t:arrived(arrived))
  end,
}
