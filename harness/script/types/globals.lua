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

---Advice for each requirement whose ID begins with one of `starts`, as far as it has none of its own.
---@param starts string such as "tools:call", or several with spaces between them
---@return fun(declaration: SharedAdvice)
function advice(starts) end
