return scenario {
  title = "A client that is pinned to a revision goes straight to the caller's request",
  needs = { "mode-pin" },
  added = 1,
  checks = { "lifecycle:mode:pin-never-handshakes" },
  run = function(t)
    local server = t:server { era = "dual" }

    local connection = t.subject:connect(server, { mode = t.revision })
    local fetched = connection:request("prompts/get", { name = "test_simple_prompt" })
    t:arrived(server:received("prompts/get")[1])

    local calls = values.filter(server:received(), function(call)
      return t.transport == "http" or call.method ~= "server/discover"
    end)
    t:check("lifecycle:mode:pin-never-handshakes")
      :equal(values.get(calls, 1, "method"), "prompts/get", "the first method")
      :equal(values.get(calls, 1, "meta", META.protocol_version), t.revision, "the version in _meta")
      :never(server:methods(), "initialize")
      :succeeded(fetched)
  end,
}
