-- What the files of this folder share. 2026-07-28 spreads over four pages what was one page before.
local confined = require("harness.lua.core.confined")
local oauth_requests = require("harness.lua.mcp.oauth.requests")
local values = require("harness.lua.core.values")

local PAGE = "basic/authorization"
local PAGES = {
  index = "2026-07-28/" .. PAGE .. "/index",
  discovery = "2026-07-28/" .. PAGE .. "/authorization-server-discovery",
  registration = "2026-07-28/" .. PAGE .. "/client-registration",
  security = "2026-07-28/" .. PAGE .. "/security-considerations",
  legacy = "2025-11-25/" .. PAGE,
}

local LONGEST_QUOTED = 2000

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

---@param request OAuthRequest
---@return table citable with its body, where the parameters may be
local function in_full(request)
  local side = request.side
  local line = {
    seq = side.seq,
    text = ("-> %s %s"):format(values.clip(side.verb), values.clip(side.target:match("^[^?]*"))),
    from = "client",
  }
  return {
    evidence = function()
      return { values.merge(line, { raw = side.head .. values.clip(side.body or "", LONGEST_QUOTED) }) }
    end,
  }
end

---@type Condition
local function is_aside(_, channel)
  return channel.is_aside and true
end

---Makes an `on_http_request` of a rule about a client's requests to an authorization server.
---@param rules table<string, fun(check: Check, params: table, request: OAuthRequest)> by step
---@return fun(check: Check, head: Side, channel: Channel)
function common.on_oauth(rules)
  return confined.to(is_aside, function(check, head)
    local request = check.is_of_subject and oauth_requests.of(head)
    if request and rules[request.step] then
      rules[request.step](check:cite(in_full(request)), request.params, request)
    end
  end)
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
