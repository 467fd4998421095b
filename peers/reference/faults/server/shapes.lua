-- Servers whose messages have a member missing, or of the wrong type.
local edits = require("peers.reference.faults.edits")
local json = require("native.json")
local values = require("harness.lua.core.values")

local function fault(area, name, scenario, apply, revision)
  local requirement = area and "shape:server:" .. area
  return {
    requirement = requirement,
    name = name,
    scenario = scenario,
    transport = "stdio",
    apply = apply,
    revision = revision,
  }
end

local function in_results(edit)
  return edits.server_sends(function(message)
    edit(message.result or {})
  end)
end

local GREETINGS = { "server/lifecycle/discover", "server/lifecycle/handshake" }

return {
  fault(
    "lifecycle",
    "declares a capability as true",
    GREETINGS,
    in_results(function(result)
      values.object(result.capabilities).logging = true
    end)
  ),
  fault(
    "lifecycle",
    "does not say which version it refuses",
    "server/lifecycle/unsupported-version/opening",
    edits.server_errors(-32022, function(failure)
      failure.data.requested = nil
    end),
    "2026-07-28"
  ),
  fault(
    "tools",
    "gives a null description",
    "server/tools/list",
    edits.server_results("tools/list", function(result)
      result.tools[1].description = json.null
    end)
  ),
  fault(
    "tools",
    "sends an image without its type",
    "server/tools/content/image",
    edits.server_results("tools/call", function(result)
      result.content[1].mimeType = nil
    end)
  ),
  fault(
    "tools",
    "sends audio in a revision that has none",
    "server/tools/content/image",
    edits.server_results("tools/call", function(result)
      result.content[1].type = "audio"
    end),
    "2024-11-05"
  ),
  fault(
    "resources",
    "lists a resource without a name",
    "server/resources/list",
    edits.server_results("resources/list", function(result)
      values.object(result.resources[1]).name = nil
    end)
  ),
  fault(
    "prompts",
    "gives a message the role system",
    "server/prompts/sample",
    edits.server_results("prompts/get", function(result)
      values.object(values.get(result.messages, 1)).role = "system"
    end)
  ),
  fault(
    "input",
    "asks for sampling without maxTokens",
    "server/input/request/sampling",
    edits.server_sends(function(message)
      values.object(message.params).maxTokens = nil
    end),
    "2025-11-25"
  ),
  fault(
    "input",
    "puts a request without params in its result",
    "server/mrtr/input-round",
    in_results(function(result)
      for _, request in pairs(result.inputRequests or {}) do
        request.params = nil
      end
    end),
    "2026-07-28"
  ),
  fault(
    "utilities",
    "reports its total as a string",
    "server/progress/tokens",
    edits.server_sends(function(message)
      if message.method == "notifications/progress" then
        message.params.total = "100"
      end
    end)
  ),
  fault(
    "tasks",
    "creates a task without a ttl",
    "server/legacy-tasks/lifecycle",
    in_results(function(result)
      values.object(result.task).ttl = nil
    end)
  ),
  fault(
    nil,
    "adds members of its own everywhere",
    { "server/tools/list", "server/tools/content/mixed", GREETINGS[1] },
    in_results(function(result)
      for _, part in ipairs({
        result,
        result.capabilities or {},
        values.get(result.tools or result.content, 1),
      }) do
        part.own = { 1, json.null }
      end
    end)
  ),
}
