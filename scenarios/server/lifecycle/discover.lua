return scenario {
  title = "A client asks the server what it is",
  added = 1,
  checks = { "lifecycle:discover:answered" },
  run = function(t)
    local found = t:client():request("server/discover")

    local versions, capabilities =
      values.get(found.result, "supportedVersions"), values.get(found.result, "capabilities")
    t:check("lifecycle:discover:answered", found)
      :succeeded(found, "server/discover")
      :value(
        values.has(versions, t.revision),
        "the version that it just served",
        "supportedVersions",
        versions
      )
      :value(values.is_object(capabilities), "a capabilities object", "capabilities", capabilities)
  end,
}
