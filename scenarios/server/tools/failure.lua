return scenario {
  title = "A fixture tool fails",
  since = "2024-11-05",
  needs = { "tools" },
  official = { "tools-call-error" },
  checks = { "tools:call:failure-in-result" },
  run = function(t)
    local name, client = t:fixture("test_error_handling"), t:client()
    t:control(client:request("tools/list"))

    local call = client:obtain("tools/call", { name = name, arguments = {} })
    if call.stand_in and call.ok and values.get(call.result, "isError") ~= true then
      t:skip('needs the stand-in "error" to fail')
    end

    t:check("tools:call:failure-in-result", call)
      :succeeded(call)
      :equal(values.get(call.result, "isError"), true, "isError")
  end,
}
