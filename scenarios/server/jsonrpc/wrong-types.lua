local probes = require("scenarios.lib.probes")
local shapes = require("harness.lua.mcp.shapes")

local ID = "message:members:wrong-type-answered"

---A wrong _meta is no JSON-RPC message to some servers, and `task` would ask for something else.
local LEFT_ALONE = { _meta = true, task = true }

return scenario {
  title = "Each parameter of each request is null, or of another type",
  since = "2024-11-05",
  added = 3,
  circumstances = false,
  checks = { ID },
  run = function(t)
    local client, requests = t:client(), {}
    probes.each(t, function(_, request)
      -- A server that overlooked the name or the arguments could run a tool in a way that nobody asked for.
      requests[#requests + 1] = (request.method ~= "tools/call" or t:is_fixture_server()) and request or nil
    end, client)

    for _, request in ipairs(requests) do
      local properties = assert(shapes.schema(t.revision, request.method)).properties
      for _, name in ipairs(values.keys(properties)) do
        for _, wrong in
          ipairs(LEFT_ALONE[name] and {} or { json.null, properties[name].type == "string" and { 7 } or "7" })
        do
          local params = values.merge(request.params, { [name] = wrong })
          local call = client:request(request.method, params, { deliberate = true })
          local expected = ("a response to %s with %s = %s"):format(request.method, name, values.show(wrong))
          if
            t:check(ID, call):that(
              call.response or call.status and call.status >= 400 and call.status < 500,
              expected,
              call:describe()
            ).broken
          then
            return
          end
        end
      end
    end
    t:check(ID):succeeded(probes.follow_up(client, { deliberate = true }), "a request after those")
  end,
}
