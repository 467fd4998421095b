local work = require("scenarios.lib.work")

local function forget(server)
  for _, session in pairs(server.sessions) do
    session:terminate()
  end
end

return scenario {
  title = "The server forgets the session, and answers its id with 404",
  since = "2025-03-26",
  through = "2025-11-25",
  transport = "http",
  checks = { "session:ended:initializes-anew" },
  cases = { ["on-post"] = {}, ["on-get"] = { on_get = true } },
  run = function(t, case)
    local server = t:server { standalone = false }
    if case.on_get then
      server:once("GET", function(call)
        forget(server)
        call:default()
      end)
    end
    local connection = t.subject:connect(server)
    local listed = connection:request("tools/list")
    if not case.on_get then
      t:control(listed)
      forget(server)
    elseif not server:fetched("GET")[1] then
      t:skip("needs a client that opens the GET stream")
    end

    -- The first of these meets the 404, if nothing has yet.
    work.call(connection)
    connection:request("prompts/list")

    local again = server:received("initialize")[2]
    t:check("session:ended:initializes-anew")
      :that(again, "a new initialize", table.concat(server:methods(), ", "))
      :equal(values.get(again, "headers", "mcp-session-id"), nil, "Mcp-Session-Id")
  end,
}
