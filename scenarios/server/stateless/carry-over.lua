local probes = require("scenarios.lib.probes")

local SAMPLING = { [META.client_capabilities] = { sampling = {} } }

---@param call Call
---@return string
local function kind_of(call)
  return call.ok and values.show(values.get(call.result, "resultType"))
    or values.show(values.get(call.error, "code"))
end

---@param t Context
local function version(t)
  probes.each(t, function(client, request, control)
    local bent = client:request(request.method, request.params, { version = "2099-01-01" })
    local after = client:request(request.method, request.params)

    t:check("lifecycle:stateless:no-carry-over", control, bent)
      :that(
        probes.is_refused(bent),
        "a version that the server lacks is refused after one that it has",
        bent:describe()
      )
      :succeeded(after, "the same request as before the refusal")
  end)
end

---@param t Context
local function capabilities(t)
  local params = { name = t:fixture("test_input_required_result_sampling"), arguments = {} }
  local client = t:client({ fresh = true })
  local function call(meta)
    local made = client:request("tools/call", params, { meta = meta })
    return made.response and made or t:control(made)
  end

  local before, declared, after = call(), call(SAMPLING), call()

  t:check("lifecycle:stateless:no-carry-over", before, declared, after)
    :succeeded(declared, "a call that declares sampling, after one that did not,")
    :equal(kind_of(after), kind_of(before), "without sampling, the outcome")
end

---@param t Context
local function no_discovery(t)
  local client = t:client({ fresh = true })

  local first = client:request("tools/list")

  t:control(probes.follow_up(client))
  t:check("lifecycle:stateless:no-carry-over", t:control(client:request("tools/list")))
    :succeeded(first, "a request that no discovery went before")
end

return scenario {
  title = "Requests on one connection differ in their version or capabilities, or come before any discovery",
  official = { "server-stateless" },
  checks = { "lifecycle:stateless:no-carry-over" },
  cases = {
    version = { run = version },
    capabilities = { run = capabilities },
    ["no-discovery"] = { run = no_discovery, needs = { "tools" }, transport = "stdio" },
  },
  run = function(t, case)
    case.run(t)
  end,
}
