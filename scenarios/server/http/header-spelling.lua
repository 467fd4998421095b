local alike = require("scenarios.lib.alike")
local probes = require("scenarios.lib.probes")

---@type table<string, fun(name: string, value: string): string, string>
local SPELLINGS = {
  ["lower case"] = function(name, value)
    return name:lower(), value
  end,
  ["upper case"] = function(name, value)
    return name:upper(), value
  end,
  ["spaces around the values"] = function(name, value)
    return name, " \t" .. value .. "  "
  end,
}

return scenario {
  title = "Header names are in another case, and their values have spaces around them",
  since = "2025-03-26",
  transport = "http",
  official = { "http-header-validation" },
  checks = { "http:headers:names-any-case" },
  run = function(t)
    probes.each(t, function(client, request, control)
      for _, spelling in ipairs(values.keys(SPELLINGS)) do
        local headers = {}
        for name, value in pairs(client:usual_headers(control.sent, {})) do
          local spelled, padded = SPELLINGS[spelling](name, tostring(value))
          headers[spelled] = value and padded
        end

        local function respell()
          return client:request(request.method, request.params, { headers = headers })
        end

        alike(t:check("http:headers:names-any-case"), control, respell, "the request with " .. spelling)
      end
    end)
  end,
}
