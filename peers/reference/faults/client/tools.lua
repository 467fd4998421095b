-- Clients that mishandle tools, their results and _meta.
local Application = require("peers.reference.application")
local edits = require("peers.reference.faults.edits")
local fault = require("peers.reference.faults.fault")
local layer = require("peers.reference.layers.tools")
local tasks = require("peers.reference.layers.tasks")
local values = require("harness.lua.core.values")

local function of_tools(requirement, name, scenario, apply, revision)
  return fault(
    requirement,
    name,
    "client/tools/" .. scenario,
    apply,
    { transport = "http", revision = revision }
  )
end

local function reporting(edit)
  return edits.wrapping(Application, "request", function(original, application, command)
    local report = original(application, command)
    return command.method == "tools/call" and edit(report) or report
  end)
end

local function reporting_result(edit)
  return reporting(function(report)
    return report.result and edit(report)
  end)
end

local function with_meta(key, value)
  return edits.client_requests("tools/call", function(params)
    params._meta[key] = value
  end)
end

return {
  of_tools(
    "tools:content:delivered",
    "drops the blocks that are not text",
    "content",
    reporting_result(function(report)
      report.result.content = values.filter(report.result.content, function(block)
        return block.type == "text"
      end)
    end)
  ),
  of_tools(
    "tools:content:delivered",
    "takes only objects for structured content",
    "structured",
    reporting_result(function(report)
      return not values.is_object(report.result.structuredContent)
        and { error = { message = "not an object" } }
    end),
    "2026-07-28"
  ),
  of_tools(
    "tools:result:validated",
    "validates nothing",
    "output-schema",
    edits.wrapping(layer, "request", function(_, _, proceed, command)
      return proceed(command)
    end)
  ),
  of_tools(
    "tools:result:validated",
    "lets structuredContent be absent",
    "output-schema",
    reporting(function(report)
      return report.error and report.error.message:find("gave no") and { result = { content = {} } }
    end)
  ),
  of_tools(
    nil,
    "turns a result that does not fit into a tool error",
    "output-schema",
    reporting(function(report)
      return report.error
        and { result = { isError = true, content = { { type = "text", text = report.error.message } } } }
    end)
  ),
  of_tools(
    "tools:name:case-sensitive",
    "sends names in lower case",
    "name-case",
    edits.client_requests("tools/call", function(params)
      params.name = params.name:lower()
    end)
  ),
  of_tools(
    "meta:key:well-formed",
    "adds a key that begins with an underscore",
    "meta",
    with_meta("_private", 1)
  ),
  of_tools(
    "meta:trace:well-formed",
    "sends a bare trace id",
    "meta",
    with_meta("traceparent", ("a"):rep(32))
  ),
  of_tools(
    "tools:result:validated",
    "keeps the first outputSchema of each tool",
    "output-schema",
    edits.wrapping(layer, "request", function(original, application, proceed, command)
      local known = values.merge(application.state.output_schemas)
      local report = original(application, proceed, command)
      application.state.output_schemas = values.merge(application.state.output_schemas, known)
      return report
    end)
  ),
  fault(
    "tools:result:validated",
    "validates no result that comes through a task",
    "client/tasks/output-schema",
    edits.wrapping(tasks, "follow", function(original, application, command, task)
      application.state.output_schemas[command.params.name] = nil
      return original(application, command, task)
    end)
  ),
}
