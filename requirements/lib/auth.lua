-- What the files of this folder share. 2026-07-28 spreads over four pages what was one page before.
local values = require("harness.lua.core.values")

local PAGE = "basic/authorization"
local PAGES = {
  index = "2026-07-28/" .. PAGE .. "/index",
  discovery = "2026-07-28/" .. PAGE .. "/authorization-server-discovery",
  registration = "2026-07-28/" .. PAGE .. "/client-registration",
  security = "2026-07-28/" .. PAGE .. "/security-considerations",
  legacy = "2025-11-25/" .. PAGE,
}

local common = {}

---Spells out statement keys. "index+#overview/3,4" is two statements of that page, and with the plus
---sign their twins in 2025-11-25, which have the same section and numbers.
---@param ... string
---@return string[]
function common.keys(...)
  local keys = {}
  for _, short in ipairs({ ... }) do
    local page, twins, section, numbers = short:match("^(%l+)(%+?)(#.*/)([%d,]+)$")
    for number in numbers:gmatch("%d+") do
      keys[#keys + 1] = PAGES[page] .. section .. number
      keys[#keys + 1] = twins ~= "" and PAGES.legacy .. section .. number or nil
    end
  end
  return keys
end

---@param role Role|"both"
---@return fun(fields: table): RequirementDeclaration
local function binding(role)
  return function(fields)
    return values.merge({ role = role, transport = "http", needs = { "oauth" } }, fields)
  end
end

common.client, common.server, common.both = binding("client"), binding("server"), binding("both")

return common
