local driven = require("scenarios.lib.driven")

local PRESENT = "test://static-text"

return scenario {
  title = "A missing resource is refused with the new code, and then with the old one",
  checks = { "resources:read:accepts-32002" },
  run = function(t)
    local server = t:server()
    driven(t, "report the errors")
    local connection = t:control(t.subject:connect(server))
    local function read(code)
      -- The resource that is read last was missing before, which a client does not remember.
      local uri = code == protocol.INVALID_PARAMS and t:catalogue_has(3) and PRESENT
        or "test://absent" .. code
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
      :succeeded(connection:request("resources/read", { uri = PRESENT }), "the next read")
  end,
}
