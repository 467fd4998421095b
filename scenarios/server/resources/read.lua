local further = require("scenarios.lib.further")
local walks = require("scenarios.lib.walks")

local ANY_VALUE = "resources:template:any-value"

---Values as RFC 6570 expands them, and as they were.
local IDS = {
  { "Ab-1.c_~%20%C3%A9%2541", "Ab-1.c_~ \u{E9}%41" },
  { "007", "007" },
  { "a%2Fb", "a/b" },
}

---@param t Context
---@param client Client
local function try_values(t, client)
  for _, id in ipairs(further.is_due(t) and IDS or { IDS[1] }) do
    local read = client:obtain("resources/read", { uri = ("test://template/%s/data"):format(id[1]) })
    local text = tostring(values.get(read.result, "contents", 1, "text"))
    local unescaped = json.encode(json.decode(text) or text)
    t:check(ANY_VALUE)
      :succeeded(read, "reading with the id " .. id[1])
      :value(
        unescaped:find(id[1], 1, true) or unescaped:find(id[2], 1, true),
        "the id " .. id[2],
        "text",
        text
      )
  end
end

return scenario {
  title = "A fixture resource is read",
  since = "2024-11-05",
  needs = { "resources" },
  checks = { "resources:read:blob-base64", "resources:read:gives-contents", ANY_VALUE },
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
    if t:catalogue_has(3) then
      check:value(data ~= "", "the fixture's contents", case.member, data)
      if case.template and not (check.broken or t.circumstances) then
        try_values(t, client)
      end
    end
  end,
}
