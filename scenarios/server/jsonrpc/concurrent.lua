local probes = require("scenarios.lib.probes")

return scenario {
  title = "Unrelated requests are under way at once, on several streams or on one",
  since = "2024-11-05",
  official = { "server-sse-multiple-streams" },
  checks = { "jsonrpc:request:answered", "lifecycle:stateless:interleaves" },
  run = function(t)
    local client, requests = t:client(), {}
    probes.each(t, function(_, request)
      requests[#requests + 1] = request
    end, client)

    local calls = {}
    for i, request in ipairs(requests) do
      local params = values.merge(request.params, { _meta = { ["com.example/conversation"] = "c" .. i } })
      calls[i] = client:send(request.method, params)
    end

    for _, call in ipairs(calls) do
      call:wait()
      t:check("jsonrpc:request:answered", call):that(call.response, "a response", call:describe())
      t:check("lifecycle:stateless:interleaves"):succeeded(call)
    end
  end,
}
