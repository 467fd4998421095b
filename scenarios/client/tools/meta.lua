local GIVEN = {
  ["com.example-1.sparrow/Key_with.all-kinds"] = 1,
  traceparent = "00-7d3c1b0e9a8f4c2d8e6f5a4b3c2d1e0f-1a2b3c4d5e6f7081-01",
  tracestate = "sparrow=a b, tenant@wren=2",
  baggage = "bird=house%20sparrow;native, empty=",
}

return scenario {
  title = "The application puts a trace and a key of its own in a call's _meta",
  since = "2025-06-18",
  run = function(t)
    local connection = t:control(t.subject:connect(t:server()))
    t:control(connection:request("tools/list"))
    t:control(connection:request("tools/call", { name = "test_simple_text", arguments = {}, _meta = GIVEN }))
  end,
}
