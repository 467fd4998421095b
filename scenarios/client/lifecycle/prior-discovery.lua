return scenario {
  title = "A client that is given an earlier discovery connects without asking again",
  needs = { "prior-discovery" },
  added = 1,
  checks = { "lifecycle:mode:prior-discover-zero-rtt" },
  run = function(t)
    -- Neither is what the live server would say, so the client can only have them from the prior.
    local identity = { name = "remembered-server", version = "7.1" }
    local capabilities = { prompts = { listChanged = false } }
    local server = t:server { era = "dual" }

    local connection = t.subject:connect(server, {
      prior = {
        resultType = "complete",
        supportedVersions = { t.revision },
        capabilities = capabilities,
        ttlMs = 3600000,
        cacheScope = "public",
        _meta = { [META.server_info] = identity },
      },
    })
    local fetched = connection:request("prompts/get", { name = "test_simple_prompt" })

    local known = connection.result
    t:check("lifecycle:mode:prior-discover-zero-rtt")
      :succeeded(fetched)
      :starts_with(server:methods(), { "prompts/get" })
      :value(values.covers(known, { server = identity }), "the earlier identity", "the client knows", known)
      :value(
        values.covers(known, { capabilities = capabilities }),
        "the earlier capabilities",
        "the client knows",
        known
      )
  end,
}
