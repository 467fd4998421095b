local work = require("scenarios.lib.work")

local GOES_ON = "needs a program that goes on after a request has failed"

local function forget(server)
  for _, session in pairs(server.sessions) do
    session:terminate()
  end
end

---@param call ServerCall
---@return boolean
local function is_refusal(call)
  return call.headers["mcp-session-id"] ~= nil
    and call.method ~= "DELETE"
    and call.http.channel.server.status == 404
end

---@param server Server
---@return boolean whether a request was refused that had come before the GET was
local function has_crossed(server)
  local refused, get = server:received(is_refusal)[1], values.filter(server:fetched("GET"), is_refusal)[1]
  return refused ~= nil and get ~= nil and refused.http.channel.client.seq < get.http.channel.server.seq
end

return scenario {
  title = "The server forgets the session, and answers its id with 404",
  since = "2025-03-26",
  through = "2025-11-25",
  transport = "http",
  checks = { "session:ended:initializes-anew" },
  cases = {
    ["on-post"] = {},
    ["on-get"] = { on_get = true },
    again = { added = 3, title = "The server forgets the second session too", is_second = true },
  },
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
    if case.is_second then
      t:control(listed)
      forget(server)
      work.call(connection)
      if not connection:request("prompts/list").ok then
        t:skip("needs a client that begins a second session")
      end
      server.calls = {}
      forget(server)
    elseif not case.on_get then
      t:control(listed)
      forget(server)
    elseif not server:fetched("GET")[1] then
      t:skip("needs a client that opens the GET stream")
    elseif listed.hides_result and has_crossed(server) and not server:received("initialize")[2] then
      t:skip(GOES_ON)
    end

    -- The first of these meets the 404, if nothing has yet.
    local called = work.call(connection)
    connection:request("prompts/list")

    local refused = values.filter(server.calls, is_refusal)[1]
      or t:skip("needs a client that goes on using its session id; this one was sent no 404 for it")
    local again = values.filter(server:received("initialize"), function(call)
      return call.http.channel.client.seq > refused.http.channel.server.seq
    end)[1]
    ---@cast called +HostStep
    -- A program may give up at an error. Its next run begins with a handshake.
    if
      called.hides_result
      and not again
      and not values.filter(server.calls, is_refusal)[2]
      and not called.went_on
    then
      t:skip(GOES_ON)
    end
    t:check("session:ended:initializes-anew")
      :that(again, "a new initialize", table.concat(server:methods(), ", "))
      :equal(values.get(again, "headers", "mcp-session-id"), nil, "Mcp-Session-Id")
  end,
}
