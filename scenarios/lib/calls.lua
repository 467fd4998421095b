-- The tools that a scenario may call: fixtures, and those that the user names with --call.
local arguments = require("scenarios.lib.arguments")
local blocks = require("peers.blocks")
local errors = require("harness.lua.core.errors")
local exclusions = require("peers.client.exclusions")
local json = require("native.json")
local protocol = require("harness.lua.mcp.protocol")
local stand_ins = require("harness.lua.scenario.stand_ins")
local values = require("harness.lua.core.values")
local walks = require("scenarios.lib.walks")

local get = values.get

local calls = {}

local NEWER_CONTENT = { test_audio_content = "audio", test_resource_link = "resource_link" }

---@class AllowedCall
---@field tool table as it was listed
---@field params { name: string, arguments: table }
---@field is_made_up boolean its arguments are not the user's

---@param tools any[]
---@param name? string
---@return table?
function calls.find(tools, name)
  return values.filter(tools, function(tool)
    return get(tool, "name") == name
  end)[1]
end

---@param t Context
---@param tools any[]
---@param option string NAME or NAME=JSON
---@return AllowedCall?
---@return string? problem
local function read_option(t, tools, option)
  local name, given = option:match("^([^=]*)=?(.*)")
  local tool = calls.find(tools, name)
  if not tool then
    local names = {}
    for i, other in ipairs(tools) do
      names[i] = tostring(get(other, "name"))
    end
    local listed = names[1] and values.clip(table.concat(names, ", ")) or "none"
    return nil, ("--call %s: the server lists no such tool at %s; it has %s"):format(name, t.revision, listed)
  end
  local made, why_not = json.decode(given)
  if given == "" then
    made, why_not = arguments.fitting(tool.inputSchema, t.revision)
  end
  if not made then
    local words =
      "--call %s: no arguments could be made from its inputSchema (%s); give them as --call '%s={...}'"
    return nil, words:format(name, why_not, name)
  end
  return { tool = tool, params = { name = name, arguments = made }, is_made_up = given == "" }
end

---Ends the scenario in an error, before any tool has run, if one of them cannot be called.
---@param t Context
---@param client Client
---@return AllowedCall[]
function calls.allowed(t, client)
  local tools, allowed = client:list("tools/list", "tools"), {}
  for i, option in ipairs(t.job.calls) do
    local call, problem = read_option(t, tools, option)
    allowed[i] = call or errors.raise({ message = problem })
  end
  return allowed
end

---@param t Context
---@param tool table
---@return boolean?
function calls.needs_task(t, tool)
  return protocol.revision(t.revision).core_tasks and get(tool, "execution", "taskSupport") == "required"
end

---@param t Context
---@param name string
---@return boolean whether --call names it
function calls.is_named(t, name)
  return values.filter(t.job.calls, function(option)
    return option:match("^[^=]*") == name
  end)[1] ~= nil
end

---@param t Context
---@param name string
---@return boolean whether one of the user's tests expects a result of it
function calls.is_tested(t, name)
  for _, test in ipairs(get(t.job.own_tools, "tests") or {}) do
    for _, step in ipairs(test.steps) do
      if step.tool == name and not (step.error or step.refused) then
        return true
      end
    end
  end
  return false
end

---@param t Context
---@param tool any
---@return boolean whether it only reads, and the user lets it run on arguments that are made up
function calls.takes_any_arguments(t, tool)
  local name = get(tool, "name")
  return get(tool, "annotations", "readOnlyHint") == true
    and (
      values.has(t.job.calls, name)
      or t.job.call_read_only == true
        and not calls.is_named(t, name)
        and not exclusions.covers(t.job.excluded, name)
    )
end

---The user's own arguments are sent once, unless the tool says that it only reads. A tool with no hints counts
---as destructive, as the schema has it.
---@param allowed AllowedCall
---@return boolean whether it may run a few more times
function calls.may_repeat(allowed)
  local hints = values.object(get(allowed.tool, "annotations"))
  return hints.readOnlyHint == true
    or allowed.is_made_up and (hints.destructiveHint == false or hints.idempotentHint == true)
end

---For probes, which repeat a request many times: the calls of --call whose tools say that they only read.
---@param t Context
---@param client Client
---@return table[] params
function calls.repeatable(t, client)
  local tools, found = t.job.calls[1] and client:list("tools/list", "tools") or {}, {}
  for _, option in ipairs(t.job.calls) do
    local call = read_option(t, tools, option)
    if
      call
      and get(call.tool, "annotations", "readOnlyHint") == true
      and not calls.needs_task(t, call.tool)
    then
      found[#found + 1] = call.params
    end
  end
  return found
end

---A server that does not look at the name runs one of its tools for a call that names none of them.
---@param t Context
---@param client Client
---@return boolean is_safe it is a fixture server, the user says so, or each tool may run on made-up arguments
function calls.may_misname(t, client)
  if t:is_fixture_server() or stand_ins.in_role(t.job, t.revision, "unknown") then
    return true
  end
  local walk = walks.follow(client, "tools/list")
  for _, tool in ipairs(walk.entries) do
    if not values.has(t.job.calls, get(tool, "name")) then
      return false
    end
  end
  return walk.is_whole == true
end

---@param outcome Outcome
---@return boolean whether the tool ran to its end without an error of either kind
function calls.worked(outcome)
  local result = outcome.ok and not outcome.hides_result and outcome.result
  return outcome.ok == true
    and get(result, "isError") ~= true
    and get(result, "resultType") ~= "input_required"
end

---A fixture gives its kind of content also where the revision lacks that.
---@param name string of a fixture
---@param revision string
---@return boolean
function calls.suits(name, revision)
  return blocks.has(revision, NEWER_CONTENT[name] or "text")
end

return calls
