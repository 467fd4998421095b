-- Whether it may serve them is for a profile. If it says that it does not have them, the status has to agree.
return scenario {
  title = "A request names each method that the revision removed",
  transport = "http",
  added = 3,
  circumstances = false,
  checks = { "http:method:unknown-404" },
  run = function(t)
    local client = t:client()
    t:control(client:request("server/discover"))

    -- Without params, one that is served changes nothing.
    for _, method in ipairs(values.keys(protocol.REMOVED)) do
      if not method:find("^notifications/") then
        client:request(method, {}, { deliberate = true })
      end
    end
  end,
}
