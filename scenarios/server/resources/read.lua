local walks = require("scenarios.lib.walks")

return scenario {
  title = "A fixture resource is read",
  since = "2024-11-05",
  needs = { "resources" },
  checks = { "resources:read:blob-base64", "resources:read:gives-contents" },
  cases = {
    text = { uri = "test://static-text", member = "text", official = { "resources-read-text" } },
    binary = { uri = "test://static-binary", member = "blob", official = { "resources-read-binary" } },
    template = {
      template = "test://template/{id}/data",
      uri = "test://template/123/data",
      member = "text",
      official = { "resources-templates-read" },
    },
  },
  run = function(t, case)
    local client = t:client()
    walks.fixture(
      t,
      client,
      case.template and "resources/templates/list" or "resources/list",
      case.template or case.uri
    )

    local read = client:obtain("resources/read", { uri = case.uri })

    local data = values.get(read.result, "contents", 1, case.member)
    local check = t:check("resources:read:gives-contents"):succeeded(read, "the read")
    check:value(type(data) == "string", "a string", case.member, data)
    if case.template then
      check:value(tostring(data):find("123", 1, true), "the id that the URI has", "text", data)
    end
  end,
}
