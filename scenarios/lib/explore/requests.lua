-- Draws requests from what a server lists, within what docs/server.md allows a run to send.
local CheckedServer = require("scenarios.lib.checked.server")
local arguments = require("scenarios.lib.arguments")
local calls = require("scenarios.lib.calls")
local edge_values = require("scenarios.lib.explore.edge_values")
local exclusions = require("peers.client.exclusions")
local listings = require("harness.lua.mcp.listings")
local probes = require("scenarios.lib.probes")
local protocol = require("harness.lua.mcp.protocol")
local samples = require("scenarios.lib.samples")
local url = require("harness.lua.core.url")
local values = require("harness.lua.core.values")

local get = values.get

local requests = {}

-- A default run reads no more of a server's prompts and resources than this.
local MOST_IN_MIX = { ["prompts/list"] = 12, ["resources/list"] = 12, ["resources/templates/list"] = 6 }

-- Some fixtures only fail, and some have more to show than their schemas say.
local FIXTURE_WEIGHTS = {
  ["test://unreadable/{id}"] = 0.1,
  ["file:///test-root/{+path}"] = 0.1,
  test_unrenderable_prompt = 0.2,
  test_prompt_with_embedded_resource = 0.3,
  test_prompt_with_arguments = 2,
  test_simple_text = 2,
  test_tool_with_progress = 4,
}

---One thing to ask of a server.
---@class Use
---@field method string
---@field weight number
---@field needs? string a capability
---@field draw? fun(c: ServerConversation, client: Client): table? params; nil if the server has nothing for it

---Lists the first time, so that a conversation has no more listings than it needs.
---@param c ServerConversation
---@param client Client
---@param method string
---@return any[]
function requests.entries(c, client, method)
  -- A client mirrors the parameters of only those tools that it has been sent.
  local key = method == "tools/list" and client or method
  if not c.listed[key] then
    local all = c:call(client, "list", method, listings.BY_METHOD[method].member)
    c.listed[key] = table.move(all, 1, math.min(#all, c.is_mix and MOST_IN_MIX[method] or #all), 1, {})
  end
  return c.listed[key]
end

---@param c ServerConversation
---@param entry any
---@return number weight that is higher if it takes values, and in a burst much higher
local function weigh(c, entry)
  local inputs = #samples.arguments(entry)
    + #values.keys(values.object(get(entry, "inputSchema", "properties")))
  local of_fixture = c.t:is_fixture_server()
    and FIXTURE_WEIGHTS[get(entry, "uriTemplate") or get(entry, "name")]
  return (of_fixture or 1) * (1 + math.min(inputs, 2) * (c.burst and 4 or 1))
end

---A burst of requests may keep to one entry.
---@param c ServerConversation
---@param entries any[]
---@param key string
---@return any entry
local function choose(c, entries, key)
  local burst = get(c.burst, "keeps_entry") and c.burst or {}
  local kept = values.has(entries, burst[key]) and burst[key]
  burst[key] = c.choices:deal(entries, function(entry)
    return (not kept or entry == kept) and weigh(c, entry)
  end, kept and "" or c.burst and key .. " in a burst" or key)
  return burst[key]
end

---@param c ServerConversation
---@param client Client
---@return table?
local function prompt(c, client)
  local listed = choose(c, requests.entries(c, client, "prompts/list"), "prompt")
  local params = samples.get(listed)
  for _, name in ipairs(params and samples.arguments(listed) or {}) do
    ---@cast params table
    if not name:lower():find("ur[il]$") and c.choices:chance(c.burst and 0.95 or 0.7) then
      params.arguments[name] = edge_values.text(c.choices)
    end
  end
  return params
end

---@param c ServerConversation
---@param client Client
---@return table?
local function templated(c, client)
  local listed = choose(c, requests.entries(c, client, "resources/templates/list"), "template")
  local value = c.choices:chance(0.8)
    and edge_values.marker(c.choices) .. c.choices:pick({ "", " \u{E9}", "-_" }, 0.5)
  local params = samples.expand(listed, value and url.encode_form({ v = value }):sub(3) or nil)
  return params and not exclusions.covers(client.excluded, params.uri) and params or nil
end

---@param c ServerConversation
---@param client Client
---@return table?
local function completion(c, client)
  local is_template = not c.t.capabilities.prompts or c.t.capabilities.resources and c.choices:chance(0.3)
  local method = is_template and "resources/templates/list" or "prompts/list"
  local make = is_template and samples.complete_template or samples.complete_prompt
  local params = c.choices:pick(samples.take(requests.entries(c, client, method), make, math.maxinteger))
  if params and c.choices:chance(0.5) then
    params.argument.value = edge_values.text(c.choices)
  end
  return params
end

---@param c ServerConversation
---@param tool any
---@return boolean
local function may_call(c, tool)
  local name, hints, t = get(tool, "name"), values.object(get(tool, "annotations")), c.t
  if calls.needs_task(t, tool) then
    return false
  elseif c.checked:arguments_for(name) then
    return hints.readOnlyHint == true
  elseif values.has(t.job.calls, name) then
    return hints.readOnlyHint == true or not c.is_mix and hints.destructiveHint ~= true
  end
  return t:has_fixture(name) and values.has(CheckedServer.STATELESS_TOOLS, name)
end

---@param c ServerConversation
---@param client Client
---@return table?
local function tool_call(c, client)
  local t = c.t
  local tools = values.filter(requests.entries(c, client, "tools/list"), function(tool)
    return may_call(c, tool) and calls.suits(tool.name, client.revision)
  end)
  local tool = choose(c, tools, "tool")
  if not tool then
    return nil
  elseif c.checked:arguments_for(tool.name) then
    c.given[tool.name] = c.given[tool.name] or c:make("params", c.checked, "given", tool.name)
    return c.given[tool.name]
  end
  local is_drawn = (t:has_fixture(tool.name) or not c.is_mix) and c.choices:chance(0.85)
  local made = is_drawn and arguments.fitting(tool.inputSchema, t.revision, edge_values.chooser(c.choices))
    or arguments.fitting(tool.inputSchema, t.revision)
  return made and { name = tool.name, arguments = made }
end

---@type Use[]
local USES = {
  { method = "simplest", weight = 1 },
  { method = "tools/list", weight = 1, needs = "tools" },
  { method = "prompts/list", weight = 1, needs = "prompts" },
  { method = "resources/list", weight = 1, needs = "resources" },
  { method = "resources/templates/list", weight = 1, needs = "resources" },
  { method = "prompts/get", weight = 2.5, needs = "prompts", draw = prompt },
  {
    method = "resources/read",
    weight = 1.5,
    needs = "resources",
    draw = function(c, client)
      return samples.read(choose(c, requests.entries(c, client, "resources/list"), "resource"))
    end,
  },
  { method = "resources/read", weight = 1.5, needs = "resources", draw = templated },
  { method = "completion/complete", weight = 1, needs = "completions", draw = completion },
  { method = "tools/call", weight = 4, needs = "tools", draw = tool_call },
}

---@param c ServerConversation
---@param use Use
---@return boolean
local function is_offered(c, use)
  local t = c.t
  if use.method == "tools/call" and not (t:is_fixture_server() or t.job.calls[1]) then
    return false
  elseif use.needs == "completions" and not (t.capabilities.prompts or t.capabilities.resources) then
    return false
  end
  return not use.needs
    or t.capabilities[use.needs] ~= nil
    or use.needs == "completions" and not protocol.revision(t.revision).completions_capability
end

---A burst keeps to one use, and as a rule to one that has params.
---@param c ServerConversation
---@return Use
function requests.use(c)
  local burst = c.burst or {}
  local kept = burst.use
  burst.use = c.choices:deal(
    USES,
    function(use)
      return is_offered(c, use)
        and (not kept or use == kept)
        and use.weight * (c.burst and not use.draw and 0.1 or 1)
    end,
    kept and "" or c.burst and "use in a burst" or "use",
    not c.burst and "use after " .. c.previous or nil
  )
  return burst.use or USES[1]
end

---@param c ServerConversation
---@param client Client
---@param use Use
---@return string method
---@return table params
function requests.draw(c, client, use)
  local params = not use.draw and {} or use.draw(c, client)
  if not params or use == USES[1] then
    return probes.simplest_method(c.t.revision), {}
  end
  return use.method, params
end

return requests
