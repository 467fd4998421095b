-- A server's own tools in the place of fixtures. A scenario calls the fixture, and beneath it the scripted
-- client sends the call that the user gave for that fixture's role.
local errors = require("harness.lua.core.errors")
local inputs = require("harness.lua.mcp.inputs")
local mirroring = require("harness.lua.mcp.mirroring")
local protocol = require("harness.lua.mcp.protocol")
local tasks = require("harness.lua.mcp.tasks")
local values = require("harness.lua.core.values")

local MRTR = "test_input_required_result_"

---@class OwnCall
---@field tool string
---@field arguments table

---@class StandIn
---@field role string
---@field calls OwnCall[] one, unless it makes a change and then undoes it
---@field answer? table values for the fields of a form
---@field uri? string of the resource that it updates
---@field revisions? string[] the only ones at which it is used
---@field leaves_trace? boolean a legacy session that ran it is not used again

---What detection saw of its tool.
---@alias StandInListing { mirrored?: table }

---@class StandInRole
---@field fixtures string[] that it stands in for
---@field applies? fun(revision: string, capabilities: table): any
---@field list? string that it changes
---@field asks? boolean for input
---@field changes? boolean
---@field leaves_trace? boolean

---@param kind string
---@param member? string
---@return fun(revision: string): any
local function takes_input(kind, member)
  return function(revision)
    local capability = inputs.capabilities(revision)[kind]
    return capability and (not member or capability[member])
  end
end

---@param revision string
---@param capabilities table
---@return any
local function has_tasks(revision, capabilities)
  return protocol.is_modern(revision) and tasks.has_extension(capabilities)
    or protocol.revision(revision).core_tasks and tasks.takes(capabilities, "tools/call")
end

---@param list string
---@return StandInRole
local function changing(list)
  local function applies(_, capabilities)
    return values.get(capabilities, list, "listChanged")
  end
  local fixture = ("test_trigger_%s_change"):format(list:sub(1, -2))
  return { fixtures = { fixture }, applies = applies, list = list, changes = true, leaves_trace = true }
end

local stand_ins = {}

---@type table<string, StandInRole>
stand_ins.ROLES = {
  plain = { fixtures = { "test_simple_text" } },
  error = { fixtures = { "test_error_handling" } },
  unknown = { fixtures = {} },
  progress = { fixtures = { "test_tool_with_progress" } },
  slow = { fixtures = { "test_slow_tool" }, leaves_trace = true },
  logs = { fixtures = { "test_tool_with_logging", "test_logging_tool" } },
  elicitation = {
    asks = true,
    fixtures = { "test_elicitation", MRTR .. "elicitation", MRTR .. "request_state" },
    applies = takes_input("elicitation"),
  },
  ["url-elicitation"] = {
    asks = true,
    fixtures = { "test_elicitation_url" },
    applies = takes_input("elicitation", "url"),
  },
  ["protected-state"] = { asks = true, fixtures = { MRTR .. "tampered_state" }, applies = protocol.is_modern },
  sampling = { asks = true, fixtures = { "test_sampling", MRTR .. "sampling" } },
  ["sampling-tools"] = {
    asks = true,
    fixtures = { "test_sampling_tools" },
    applies = takes_input("sampling", "tools"),
  },
  roots = { asks = true, fixtures = { MRTR .. "list_roots" } },
  task = { fixtures = { "slow_compute" }, applies = has_tasks },
  ["failing-task"] = { fixtures = { "failing_job" }, applies = has_tasks },
  ["task-with-input"] = { asks = true, fixtures = { "confirm_delete" }, applies = has_tasks },
  ["tools-change"] = changing("tools"),
  ["prompts-change"] = changing("prompts"),
  ["resources-change"] = changing("resources"),
  ["resource-update"] = {
    fixtures = { "test_trigger_resource_update" },
    applies = function(_, capabilities)
      return values.get(capabilities, "resources", "subscribe")
    end,
    changes = true,
    leaves_trace = true,
  },
}

---@type table<string, string> by fixture
stand_ins.ROLE_OF = {}
for role, described in pairs(stand_ins.ROLES) do
  for _, fixture in ipairs(described.fixtures) do
    stand_ins.ROLE_OF[fixture] = role
  end
end

---@param job Job
---@return table<string, StandIn>
local function declared(job)
  return job.role == "server" and job.own_tools and job.own_tools.stand_ins or {}
end

---@param job Job
---@return boolean
function stand_ins.make_changes(job)
  return values.filter(values.keys(declared(job)), function(role)
    return stand_ins.ROLES[role].changes
  end)[1] ~= nil
end

---@param stand_in StandIn
---@param revision string
---@param capabilities table the server's
---@return boolean
local function is_for(stand_in, revision, capabilities)
  local applies = stand_ins.ROLES[stand_in.role].applies
  return values.has(stand_in.revisions or { revision }, revision)
      and (not applies or applies(revision, capabilities))
      and true
    or false
end

---@param t Context
---@param plain Client
---@return any[] tools that the server lists for a client that takes any input
local function tools_with_input(t, plain)
  local capabilities = inputs.capabilities(plain.revision)
  local client = t:client({ revision = plain.revision, sse = plain.sse, capabilities = capabilities })
  local tools = client:list("tools/list", "tools")
  client:close()
  return tools
end

---@param t Context
---@param client Client that declares nothing
---@param capabilities table the server's
---@param tools any[] that it lists for that client
---@return table<string, StandInListing> usable by role
function stand_ins.listed(t, client, capabilities, tools)
  local usable, further = {}, nil
  for role, stand_in in pairs(declared(t.job)) do
    local function is_its(listed)
      return values.get(listed, "name") == stand_in.calls[1].tool
    end
    local is_due, tool = is_for(stand_in, client.revision, capabilities), values.filter(tools, is_its)[1]
    -- A server may show a tool only to those who can give what it asks for.
    if is_due and not tool and stand_ins.ROLES[role].asks then
      further = further or tools_with_input(t, client)
      tool = values.filter(further, is_its)[1]
    end
    if is_due and (tool == nil) == (role == "unknown") then
      local mirrored = tool and mirroring.valid_annotations(tool)[1] and { inputSchema = tool.inputSchema }
      usable[role] = { mirrored = mirrored or nil }
    end
  end
  return usable
end

---Ends the run, before any tool is called, if a stand-in can be used at none of the server's revisions.
---@param job Job
---@param subject Subject
function stand_ins.demand_listed(job, subject)
  for _, role in ipairs(values.keys(declared(job))) do
    local stand_in = declared(job)[role]
    local possible = values.filter(subject.revisions, function(revision)
      return is_for(stand_in, revision, subject.capabilities[revision])
    end)
    local usable = values.filter(possible, function(revision)
      return values.get(subject.stand_ins, revision, role)
    end)
    if not usable[1] then
      local why = not possible[1] and "the server has no revision that declares what it is for"
        or (role == "unknown" and "the server lists %s" or "the server lists no tool %s"):format(
          values.show(stand_in.calls[1].tool)
        )
      errors.raise({ message = ('the stand-in "%s" of %s cannot be used: %s'):format(role, job.tools, why) })
    end
  end
end

---@param job Job
---@param revision string
---@param role? string
---@return StandIn?
function stand_ins.in_role(job, revision, role)
  return role and values.get(job.subject, "stand_ins", revision, role) and declared(job)[role] or nil
end

---A real fixture goes first.
---@param job Job
---@param revision string
---@param fixture any
---@return StandIn?
function stand_ins.for_fixture(job, revision, fixture)
  local stand_in = job.own_tools and stand_ins.in_role(job, revision, stand_ins.ROLE_OF[fixture])
  return stand_in and not values.has(values.get(job.subject, "fixtures", revision), fixture) and stand_in
    or nil
end

---@param t Context
---@return ClientOptions?
function stand_ins.client_options(t)
  local job, options = t.job, { form_values = {}, known_tools = {} }
  local usable = values.get(job.subject, "stand_ins", t.revision)
  if not next(usable or {}) then
    return nil
  end
  for _, role in ipairs(values.keys(usable)) do
    local stand_in = declared(job)[role]
    options.form_values = values.merge(options.form_values, stand_in.answer)
    options.known_tools[stand_in.calls[1].tool] = usable[role].mirrored
  end
  function options.substitute(params)
    local stand_in = t:stand_in(values.get(params, "name"))
    if not stand_in then
      return params
    end
    -- A real tool takes longer than a fixture.
    t:renew_deadline()
    local call = stand_in.calls[1]
    return values.merge(params, { name = call.tool, arguments = call.arguments }), stand_in
  end
  return options
end

return stand_ins
