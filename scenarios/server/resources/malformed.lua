local NOT_URIS = { { uri = "" }, { uri = "no scheme, and spaces" }, { uri = "://" }, { uri = 7 }, {} }

return scenario {
  title = "What is read is no URI",
  since = "2024-11-05",
  needs = { "resources" },
  checks = { "resources:read:validates-uri" },
  run = function(t)
    local client = t:client()
    t:control(client:request("resources/list"))

    for _, params in ipairs(NOT_URIS) do
      client:obtain("resources/read", params, { deliberate = true })
    end
  end,
}
