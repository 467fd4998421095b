local further = require("scenarios.lib.further")
local probes = require("scenarios.lib.probes")

local BURST = 12
local TRACE = {
  traceparent = "00-7d3c1b0e9a8f4c2d8e6f5a4b3c2d1e0f-1a2b3c4d5e6f7081-01",
  tracestate = "sparrow=a b, tenant@wren=2",
  baggage = "bird=house%20sparrow;native, empty=",
}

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
      local meta =
        values.merge(t:catalogue_has(3) and TRACE or nil, { ["com.example/conversation"] = "c" .. i })
      local params = values.merge(request.params, { _meta = meta })
      calls[i] = client:send(request.method, params)
    end

    for _, call in ipairs(calls) do
      call:wait()
      t:check("jsonrpc:request:answered", call):that(call.response, "a response", call:describe())
      t:check("lifecycle:stateless:interleaves"):succeeded(call)
    end

    -- A server may refuse some of a burst, and the rules judge how.
    local read, burst =
      values.filter(requests, function(request)
        return request.method == "resources/read" or request.method == "prompts/get"
      end)[1] or requests[1], {}
    for i = 1, further.is_due(t) and not t.has_failed_check and BURST or 0 do
      burst[i] = client:send(read.method, read.params)
    end
    for _, call in ipairs(burst) do
      local is_answered = call:wait().response or probes.is_refused(call)
      if
        t:check("jsonrpc:request:answered", call):that(is_answered, "a response", call:describe()).broken
      then
        return
      end
    end
  end,
}
