-- Servers that the reference client makes a tour of.
local edits = require("peers.reference.faults.edits")
local protocol = require("harness.lua.mcp.protocol")
local serving = require("peers.reference.faults.serving")

local SERVES = "matrix:server:serves-step"

local mutations = {
  {
    requirement = SERVES,
    name = "fails every prompts/list",
    partners = { "" },
    apply = serving.method("prompts/list", function(_, call)
      call:error(protocol.INTERNAL_ERROR)
    end),
  },
  {
    requirement = SERVES,
    name = "gives a task that it cannot finish",
    partners = { "" },
    transport = "http",
    revision = protocol.MODERN,
    apply = edits.server_results("tasks/get", function(result)
      result.status, result.result, result.error = "failed", nil, { code = -32603, message = "Lost" }
    end),
  },
  {
    requirement = SERVES,
    name = "exits at a modern call of a tool",
    partners = { "" },
    transport = "stdio",
    revision = protocol.MODERN,
    apply = serving.method("tools/call", function(usual, call)
      if call.modern then
        os.exit(1)
      end
      usual(call)
    end),
  },
  {
    name = "makes a tour as it is",
    partners = { "" },
    profiles = { "matrix" },
    apply = function() end,
  },
}

for _, revision in ipairs(protocol.LEGACY_REVISIONS) do
  mutations[#mutations + 1] = {
    name = "makes a tour at " .. revision,
    partners = { "" },
    transport = "stdio",
    profiles = { "matrix" },
    apply = serving.with_options({ era = "legacy", legacy_versions = { revision } }),
  }
end

return mutations
