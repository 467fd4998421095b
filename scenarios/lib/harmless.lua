-- The requests that change nothing on a server, for probes to bend.
local answers = require("peers.client.answers")
local calls = require("scenarios.lib.calls")
local exclusions = require("peers.client.exclusions")
local inputs = require("harness.lua.mcp.inputs")
local listings = require("harness.lua.mcp.listings")
local protocol = require("harness.lua.mcp.protocol")
local samples = require("scenarios.lib.samples")
local values = require("harness.lua.core.values")

local harmless = {}

---A prompt may refuse made-up arguments, and a resource may be out of reach, so a few are tried.
local MOST_TRIES = 4
local ASKS_WITH_STATE = "test_input_required_result_request_state"

---@class Harmless
---@field method string
---@field params table
---@field control? Call how it was first served

---@alias TryCandidates fun(method: string, candidates: table[]): Call? sends each until one succeeds

---@param revision string
---@return string
function harmless.simplest_method(revision)
  return protocol.is_modern(revision) and "server/discover" or "ping"
end

---One request for each method that the server serves.
---@param t Context
---@param client Client
---@param try TryCandidates
function harmless.of_each_method(t, client, try)
  local offers = t.capabilities
  local function first_page(capability, method, member)
    local call = offers[capability] and try(method, { {} })
    return call and client:entries_of(call, member) or {}
  end

  try(harmless.simplest_method(t.revision), { {} })
  first_page("tools", "tools/list", "tools")
  local prompts = first_page("prompts", "prompts/list", "prompts")
  local resources = first_page("resources", "resources/list", "resources")
  local templates = first_page("resources", "resources/templates/list", "resourceTemplates")

  -- Those that need no argument go first, as the likeliest to be served.
  local plain = values.filter(prompts, function(prompt)
    return not select(2, samples.arguments(prompt))[1]
  end)
  if not try("prompts/get", samples.take(plain, samples.get, MOST_TRIES)) then
    try("prompts/get", samples.take(prompts, samples.get, MOST_TRIES))
  end
  try("resources/read", samples.take(resources, samples.read, MOST_TRIES))
  if offers.completions or not protocol.revision(t.revision).completions_capability then
    if not try("completion/complete", samples.take(prompts, samples.complete_prompt, 1)) then
      try("completion/complete", samples.take(templates, samples.complete_template, 1))
    end
  end
  if t:has_fixture("test_simple_text") then
    -- A probe bends what is really sent.
    local own = values.get(t:stand_in("test_simple_text"), "calls", 1)
    try(
      "tools/call",
      { { name = own and own.tool or "test_simple_text", arguments = own and own.arguments or {} } }
    )
  else
    try("tools/call", calls.repeatable(t, client))
  end
end

---A request that names its target, and one other, which differs from scenario to scenario.
---@param t Context
---@param served Harmless[]
---@param try TryCandidates
function harmless.of_two_methods(t, served, try)
  local named = served[#served]
  for _, request in ipairs(served) do
    named = protocol.NAMED_BY[request.method] and request or named
  end
  local other = served[values.place_for(t.job.run.name, #served)]
  for _, request in ipairs({ named, other ~= named and other or nil }) do
    try(request.method, { request.params })
  end
end

---A later page, and a resource that is made from a template.
---@param client Client
---@param served Harmless[]
---@param try TryCandidates
function harmless.of_other_places(client, served, try)
  local has_page
  for _, request in ipairs(served) do
    local control = assert(request.control)
    local cursor = listings.BY_METHOD[request.method] and values.get(control.result, "nextCursor")
    has_page = has_page or type(cursor) == "string" and try(request.method, { { cursor = cursor } })
    if request.method == "resources/templates/list" then
      local made = samples.take(client:entries_of(control, "resourceTemplates"), samples.expand, MOST_TRIES)
      try(
        "resources/read",
        values.filter(made, function(params)
          return not exclusions.covers(client.excluded, params.uri)
        end)
      )
    end
  end
end

---@param client Client
---@return table? params of a retry that is served more than once
local function retry_of_fixture(client)
  local asking = values.merge(client, { capabilities = inputs.capabilities(client.revision) })
  local meta = { [protocol.META.client_capabilities] = asking.capabilities }
  local params = { name = ASKS_WITH_STATE, arguments = {}, _meta = meta }
  local asked = client:request("tools/call", params)
  local sent = values.merge(asked.sent.params, { _meta = meta })
  local retry = values.get(asked.result, "requestState") and answers.retry_params(asking, sent, asked.result)
  return retry and calls.worked(client:request("tools/call", retry)) and retry or nil
end

---Requests that a server may take by a path of their own. They suit only a probe that is to be refused.
---@param t Context
---@param client Client
---@param try TryCandidates
function harmless.of_other_kinds(t, client, try)
  if not protocol.is_modern(t.revision) then
    try(
      "logging/setLevel",
      { t.capabilities.logging and client.session_id and { level = "emergency" } or nil }
    )
    return
  end
  try("tools/call", { t:has_fixture(ASKS_WITH_STATE) and retry_of_fixture(client) or nil })
  -- A subscription has no response, so here its acknowledgment stands for one.
  ---@diagnostic disable-next-line: duplicate-set-field
  function client.request(_, method, params, bend)
    local call = client:send(method, params, bend)
    if method == "subscriptions/listen" and call:await() then
      call:abort()
      call.ok, call.result = true, {}
    end
    return call:wait()
  end
  local has_changes = values.get(t.capabilities, "tools", "listChanged") == true
  try("subscriptions/listen", { has_changes and { notifications = { toolsListChanged = true } } or nil })
  client.request = nil
end

return harmless
