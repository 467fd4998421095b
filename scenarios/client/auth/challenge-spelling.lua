local oauth = require("scenarios.lib.oauth")

local ELSEWHERE = "/oauth/documents/resource.json"

---@param form string[] the headers, with <url> for the address of the metadata
---@return fun(parameters: table): string[]
local function spelled(form)
  return function(parameters)
    local lines = {}
    for i, line in ipairs(form) do
      lines[i] = line:gsub("<url>", parameters.resource_metadata)
    end
    return lines
  end
end

return scenario {
  title = "The challenge is spelled unusually, and is the only way to the resource metadata",
  since = "2025-11-25",
  widened = { added = 3, since = "2025-06-18" },
  transport = "http",
  needs = { "oauth" },
  checks = { "auth:challenge:understood" },
  cases = {
    ["case-and-spaces"] = { form = { 'bearer Realm=mcp ,Resource_Metadata = "<url>"' } },
    ["after-another"] = { form = { 'Basic realm="mcp"', 'Bearer resource_metadata="<url>"' } },
    ["quoted-decoy"] = { form = { 'Bearer realm="a, resource_metadata=\\"b\\"", resource_metadata="<url>"' } },
  },
  run = function(t, case)
    local control = { metadata_at = ELSEWHERE }
    local bent = values.merge(control, { challenge = spelled(case.form) })
    local flow = oauth.attempt(t, { resource = bent }, { resource = control })

    t:check("auth:challenge:understood", flow):succeeded(flow, "authorization")
  end,
}
