---@meta

-- What a scenario or requirement file can use without requiring it.

json = require("native.json")
values = require("harness.lua.core.values")
protocol = require("harness.lua.mcp.protocol")
META = protocol.META
rpc = require("peers.replies").rpc
http = require("peers.replies").http
stdio = require("peers.replies").stdio

---@param declaration ScenarioDeclaration
---@return ScenarioDeclaration
function scenario(declaration) end

---@param id string
---@return fun(declaration: RequirementDeclaration)
function requirement(id) end
