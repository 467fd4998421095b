return scenario {
  title = "A legacy client meets a modern-only server",
  needs = { "modern-only" },
  checks = { "lifecycle:era:refusal-names-versions", "lifecycle:era:refuses-handshake" },
  run = function(t)
    local client = t:client { revision = protocol.LEGACY, handshake = false }

    local refusal =
      client:request("initialize", client:initialize_params(protocol.LEGACY), { deliberate = true })

    local check = t:check("lifecycle:era:refuses-handshake", refusal)
    if t.transport == "http" then
      check:status(refusal, 400)
    else
      check:that(refusal.error, "an error", refusal:describe())
    end
    local words = refusal.response and refusal.response.raw or refusal.channel.server.body
    if words then
      t:check("lifecycle:era:refusal-names-versions", refusal)
        :that(words:find(t.revision, 1, true), "a mention of " .. t.revision, refusal:describe())
    end
  end,
}
