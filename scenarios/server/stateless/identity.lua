local probes = require("scenarios.lib.probes")

local IDENTITIES = {
  { name = "claude-ai", version = "0.1.0" },
  { name = "Visual Studio Code", version = "1.99.0" },
  { name = "\u{9CE5} / bird", version = "" },
}

---What does not vary by itself between two equal requests: the kind of outcome, and the names listed.
---@param call Call
---@return table
local function gist(call)
  local names = json.array()
  for _, member in ipairs({ "tools", "prompts", "resources", "resourceTemplates" }) do
    for _, entry in ipairs(values.array(values.get(call.result, member))) do
      names[#names + 1] = values.show(values.get(entry, "name"))
    end
  end
  table.sort(names)
  return { ok = call.ok, names = names, capabilities = values.get(call.result, "capabilities") }
end

return scenario {
  title = "The client gives other names for itself, or none",
  official = { "server-stateless" },
  checks = { "lifecycle:envelope:client-info-optional", "lifecycle:envelope:ignores-identity" },
  run = function(t)
    probes.each(t, function(client, request, control)
      local function as(identity)
        return client:request(request.method, request.params, { meta = { [META.client_info] = identity } })
      end

      t:check("lifecycle:envelope:client-info-optional", control):succeeded(as(false))
      for _, identity in ipairs(IDENTITIES) do
        local renamed = as(identity)
        local is_same = values.same(gist(renamed), gist(control))
        -- A listing may have changed meanwhile, for every client alike.
        if is_same or values.same(gist(as(client.info)), gist(control)) then
          t:check("lifecycle:envelope:ignores-identity", control, renamed)
            :equal(gist(renamed), gist(control), "the outcome")
        end
      end
    end)
  end,
}
