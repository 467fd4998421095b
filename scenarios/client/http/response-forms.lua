local TEXT = "gr\u{FC}\u{DF}e \u{1F426}"

return scenario {
  title = "A result comes as JSON or on an event stream, whole or a few bytes at a time",
  since = "2024-11-05",
  transport = "http",
  cases = {
    json = {},
    ["json-in-pieces"] = { split = 3 },
    stream = { stream = true },
    ["stream-in-pieces"] = { stream = true, split = 3 },
  },
  run = function(t, case)
    local server = t:server()
    server:on("tools/call", function(call)
      call.http.stream, call.http.split = case.stream, case.split
      call:result({ content = { { type = "text", text = TEXT } } })
    end)
    local connection = t:control(t.subject:connect(server))

    local called = connection:request("tools/call", { name = "test_simple_text", arguments = {} })

    t:arrived(server:received("tools/call")[1])
    t:check("http:response:reads-both-forms")
      :succeeded(called)
      :equal(values.get(called.result, "content", 1, "text"), TEXT, "the text")
  end,
}
