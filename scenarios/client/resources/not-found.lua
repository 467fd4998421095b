local driven = require("scenarios.lib.driven")

return scenario {
  title = "A missing resource is refused with the new code, and then with the old one",
  checks = { "resources:read:accepts-32002" },
  run = function(t)
    local server = t:server()
    driven(t, "report the errors")
    local connection = t:control(t.subject:connect(server))
    local function read(code)
      local uri = "test://absent" .. code
      server:once("resources/read", rpc.error(code, { message = "Resource not found", data = { uri = uri } }))
      return connection:request("resources/read", { uri = uri })
    end
    local control, older = read(protocol.INVALID_PARAMS), read(protocol.RESOURCE_NOT_FOUND)

    t:arrived(server:received("resources/read")[1])
    local check = t:check("resources:read:accepts-32002", control):failed(older)
    local code, usual = values.get(older.error, "code"), values.get(control.error, "code")
    check
      :value(
        code == usual or code == protocol.RESOURCE_NOT_FOUND,
        "the code of a missing resource",
        "code",
        code
      )
      :succeeded(connection:request("resources/read", { uri = "test://static-text" }), "the next read")
  end,
}
