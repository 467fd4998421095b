local Receiving = require("scenarios.lib.variety.receiver")
local samples = require("harness.lua.mcp.variations.samples")
local work = require("scenarios.lib.work")

local ARGUMENTS = values.merge(samples.OBJECT, {
  none = json.null,
  no = false,
  zero = 0,
  blank = "",
  list = json.array(),
  object = {},
  digits = "007",
  json = '{"a": 1}',
  snake_case = 1,
  camelCase = 1,
  _meta = "an argument like any other",
})

local UNCHANGED, URI = "message:arguments:sent-unchanged", "test://host/Some%20One/a%2Fb/?v=2#part"
local REQUESTS = {
  {
    "prompts/get",
    { name = "test_prompt_with_arguments", arguments = { arg1 = "", arg2 = "007", text = samples.TEXT } },
  },
  { "resources/read", { uri = URI } },
  {
    "completion/complete",
    {
      ref = { type = "ref/resource", uri = "test://template/{id}/data" },
      argument = { name = "id", value = " \u{E9}A" },
      context = { arguments = { other = "" } },
    },
  },
  { "resources/subscribe", { uri = URI }, is_legacy = true },
  { "resources/unsubscribe", { uri = URI }, is_legacy = true },
  { "logging/setLevel", { level = "alert" }, is_legacy = true },
}
local FILTER = { promptsListChanged = false, resourceSubscriptions = { "test://static-text", URI } }

---@param t Context
---@param call ServerCall
---@param outcome Command
---@param given table
local function check_unchanged(t, call, outcome, given)
  local pointer, observed, expected = values.difference(call.params, given)
  t:check(UNCHANGED, call, outcome):equal(observed, expected, ("in %s, %s"):format(call.method, pointer))
end

---@param t Context
---@param server Server
---@param connection Command
local function try_others(t, server, connection)
  local revision = protocol.revision(t.revision)
  for _, request in ipairs(REQUESTS) do
    local method, params = request[1], values.merge(request[2])
    params.context = revision.completion_context and params.context or nil
    local before = #server:received(method)
    local outcome = not (request.is_legacy and protocol.is_modern(t.revision))
      and connection:try(method, params)
    local call = server:received(method)[before + 1]
    if call and outcome then
      check_unchanged(t, call, outcome, params)
    end
  end
end

---A client may make a listen request for each URI, and one for all its lists.
---@param t Context
---@param server Server
---@param connection Command
local function try_listening(t, server, connection)
  local before = #server:received("subscriptions/listen")
  local subscription, uris, has_prompts = connection:listen(FILTER), json.array(), false
  local listens = { table.unpack(server:received("subscriptions/listen"), before + 1) }
  for _, listen in ipairs(listens) do
    local filter = values.object(listen.params.notifications)
    local own = values.array(filter.resourceSubscriptions)
    table.move(own, 1, #own, #uris + 1, uris)
    has_prompts = has_prompts or own[1] and filter.promptsListChanged
  end
  for _, uri in ipairs(subscription.ok and listens[1] and FILTER.resourceSubscriptions or {}) do
    t:check(UNCHANGED, listens[1], subscription)
      :value(values.has(uris, uri), "a subscription to " .. uri, "resourceSubscriptions", uris)
      :value(not has_prompts, "promptsListChanged false or absent", "promptsListChanged", has_prompts)
  end
end

return scenario {
  title = "The application's arguments are null, false, zero, empty and nested, and its URIs are encoded",
  since = "2024-11-05",
  added = 3,
  checks = { UNCHANGED },
  circumstances = false,
  run = function(t)
    Receiving.demand_driver(t)
    local server = t:server()
    local connection = work.begin(t, server)
    local called = work.call(connection, nil, ARGUMENTS)
    check_unchanged(t, t:arrived(server:received("tools/call")[1]), called, { arguments = ARGUMENTS })
    try_others(t, server, connection)
    if protocol.is_modern(t.revision) and t:has("listen") then
      try_listening(t, server, connection)
    end
  end,
}
