-- Clients that make a tour of the reference server.
local Application = require("peers.reference.application")
local edits = require("peers.reference.faults.edits")
local protocol = require("harness.lua.mcp.protocol")
local values = require("harness.lua.core.values")

local COMPLETES = "matrix:client:completes-step"

local servers = { "" }
for i, revision in ipairs(protocol.LEGACY_REVISIONS) do
  servers[i + 1] = "makes a tour at " .. revision
end

---@param edit fun(report: Report, command: table): Report?
---@return fun()
local function reporting(edit)
  return edits.wrapping(Application, "request", function(original, application, command)
    local report = original(application, command)
    return edit(report, command) or report
  end)
end

return {
  {
    requirement = COMPLETES,
    name = "cannot read a list of resources",
    partners = { "" },
    transport = "stdio",
    apply = reporting(function(_, command)
      return command.method == "resources/list" and { error = { message = "Unexpected member" } } or nil
    end),
  },
  {
    requirement = COMPLETES,
    name = "gives the application another text than the tool's",
    partners = { "" },
    transport = "stdio",
    apply = reporting(function(report)
      local is_text = values.get(report.result, "content", 1, "text")
      return is_text and { result = { content = { { type = "text", text = "" } } } } or nil
    end),
  },
  {
    name = "makes a tour at each revision",
    partners = servers,
    transport = "stdio",
    profiles = { "matrix" },
    apply = function() end,
  },
}
