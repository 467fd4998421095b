local harmless = require("scenarios.lib.harmless")
local probes = require("scenarios.lib.probes")

-- The rules judge this traffic. With its replay, it pairs each method and each outcome with each circumstance.
local STREAMING = { "test_tool_with_progress", "test_logging_tool", "test_tool_with_logging" }
local ABSENT = "mcpspar-absent://no/such/thing"

---@param t Context
---@param request Harmless
---@return table? params that the server has reason to refuse
local function spoilt(t, request)
  local member = protocol.NAMED_BY[request.method]
  if request.method == "completion/complete" then
    return values.merge(request.params, { ref = { type = "ref/prompt", name = ABSENT } })
  end
  -- A server that does not look at the name would run one of its tools.
  local is_safe = member and (request.method ~= "tools/call" or t:is_fixture_server())
  return is_safe and values.merge(request.params, { [member] = ABSENT }) or nil
end

return scenario {
  title = "Each kind of request is served, refused, and then made twice at once",
  since = "2024-11-05",
  added = 3,
  checks = { "jsonrpc:request:answered" },
  run = function(t)
    local client, served = t:client(), {}
    local function try(method, candidates)
      for _, params in ipairs(candidates) do
        local control = client:request(method, params)
        if control.ok then
          table.insert(served, { method = method, params = params, control = control })
          return control
        elseif not control.response and not probes.is_forbidden(control) then
          t:control(control)
        end
      end
    end
    harmless.of_each_method(t, client, try)
    harmless.of_other_places(client, values.merge(served), try)
    for _, name in ipairs(STREAMING) do
      try("tools/call", { t:has_fixture(name) and { name = name, arguments = {} } or nil })
    end

    for _, request in ipairs(served) do
      local params = spoilt(t, request)
      if params then
        client:request(request.method, params, { deliberate = true })
      end
      local twins =
        { client:send(request.method, request.params), client:send(request.method, request.params) }
      for _, call in ipairs(twins) do
        local is_answered = call:wait().response or probes.is_forbidden(call)
        if
          t:check("jsonrpc:request:answered", call):that(is_answered, "a response", call:describe()).broken
        then
          return
        end
      end
    end
  end,
}
