-- The features of a program that has no driver to announce them.
local catalogue = require("harness.lua.rules.catalogue")
local declaration = require("harness.lua.rules.declaration")
local loader = require("harness.lua.scenario.loader")
local protocol = require("harness.lua.mcp.protocol")
local tasks = require("harness.lua.mcp.tasks")
local values = require("harness.lua.core.values")

local get = values.get

-- These are what an application may do or report, so that the wire cannot show them to be lacking.
-- Each has the feature without which it is lacking all the same.
local UNKNOWABLE = {
  ["cancel"] = true,
  ["connect-timeout"] = true,
  ["elicitation-defaults"] = "elicitation",
  ["held-answers"] = "sampling",
  ["input-events"] = true,
  ["listen"] = true,
  ["oauth-callback"] = "oauth",
  ["oauth-issuer-binding"] = "oauth",
  ["oauth-pre-registered"] = "oauth",
  ["probe-timeout"] = "dual-era",
  ["reconnect"] = true,
  ["roots-change"] = "roots",
  ["watch"] = true,
}

local features = {}

---@param seen Observation
---@return table<string, any> features which have a true value
function features.shown_by(seen)
  local declared, is_modern = seen.capabilities, protocol.is_modern(seen.revision or protocol.MODERN)
  local elicitation, extension = declared.elicitation, is_modern and tasks.has_extension(declared)
  local has_tasks = not is_modern and protocol.revision(seen.revision).core_tasks and declared.tasks
  return {
    ["calls-each-tool"] = seen.conduct.calls_each,
    ["elicitation"] = elicitation and (get(elicitation, "form") or not get(elicitation, "url")),
    ["elicitation-url"] = get(elicitation, "url"),
    ["extensions"] = next(values.object(declared.extensions)),
    ["input-auto"] = is_modern,
    ["mode-auto"] = is_modern,
    ["repeats-requests"] = seen.conduct.repeats,
    ["roots"] = declared.roots,
    ["sampling"] = declared.sampling,
    ["sampling-tools"] = get(declared, "sampling", "tools"),
    ["tasks"] = has_tasks,
    ["tasks-auto"] = has_tasks,
    ["tasks-extension"] = extension,
    ["tasks-input"] = extension,
    ["tasks-receiver"] = get(has_tasks, "requests"),
    ["watch"] = seen.listens and seen.lingers,
  }
end

---@param set table<string, any>
---@return string[] names those with a true value
function features.names(set)
  return values.filter(values.keys(set), function(name)
    return set[name]
  end)
end

---@param shown string[]
---@param earlier? string[] what it claims on another transport
---@return string[] claimed those and all that the program may have too: what needs them is not exercised
function features.not_ruled_out(shown, earlier)
  local claimed = {}
  for name, condition in pairs(UNKNOWABLE) do
    claimed[name] = condition == true or values.has(shown, condition)
  end
  for _, names in ipairs({ shown, earlier }) do
    for _, name in ipairs(names) do
      claimed[name] = true
    end
  end
  return features.names(claimed)
end

---@param claimed table<string, string[]> by revision
---@return string[] features that the program would have to declare, and does at no revision
function features.ruled_out(claimed)
  return values.filter({ "extensions", "sampling", "tasks", "tasks-receiver" }, function(name)
    return not values.filter(values.keys(claimed), function(revision)
      return values.has(claimed[revision], name)
    end)[1]
  end)
end

---@return table<string, true> features all that a built-in requirement or client scenario needs
function features.all()
  local declarations = values.merge(catalogue.built_in())
  for _, name in ipairs(loader.built_in_names()) do
    local declared = name:find("^client/") and loader.load_built_in(name).declared or {}
    table.insert(declarations, declared)
    for _, case in pairs(declared.cases or {}) do
      table.insert(declarations, case)
    end
  end
  return declaration.needs(declarations)
end

---@param t Context
---@param declared ScenarioDeclaration
---@param case table
---@return string? reason if the scenario needs what the program was not seen to have
function features.lack(t, declared, case)
  for _, owner in ipairs({ declared, case }) do
    for _, need in ipairs(owner.needs or {}) do
      if not t:has(need) then
        return need == "watch" and "needs a program that listens for changes, and keeps running"
          or ('needs a driver, with the feature "%s"'):format(need)
      end
    end
  end
end

return features
