-- The rules watch this traffic; the scenario has only to draw more than one request in a session.
return scenario {
  title = "A legacy server makes requests of its own",
  through = "2025-11-25",
  run = function(t)
    local params = { name = t:fixture("test_sampling"), arguments = { prompt = "Name a bird" } }
    local client = t:client({ capabilities = { sampling = {} } })
    client:open_stream()

    for _ = 1, 2 do
      t:control(client:request("tools/call", params))
    end
  end,
}
