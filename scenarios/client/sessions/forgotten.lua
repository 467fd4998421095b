local inputs = require("harness.lua.mcp.inputs")
local traffic = require("scenarios.lib.traffic")
local work = require("scenarios.lib.work")

local RENEWED = "session:ended:renewed-whole"
local SAMPLING =
  { capabilities = { sampling = {} }, answers = { [inputs.SAMPLING] = inputs.ANSWERS[inputs.SAMPLING] } }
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

---A server that has lost its sessions has often been replaced, and may agree to another version.
---@param t Context
---@param server Server
local function agree_to_older(t, server)
  local older = values.filter(t.job.subject.revisions, function(revision)
    return protocol.is_later(t.revision, revision) and protocol.revision(revision).version_header
  end)[1]
  server.legacy_versions = older and { older } or server.legacy_versions
end

---@param server Server
---@param connection Command
local function give_event_id(server, connection)
  local get = server:fetched("GET")[1] and server:outlet()
  if get then
    get:make_resumable()
    get:ask("ping")
    -- The answer's POST is then over, and does not meet with the 404.
    connection:try("resources/list")
  end
end

---@param t Context
---@param server Server
---@param connection Command
---@param again ServerCall the latest initialize
local function check_renewed(t, server, connection, again)
  local id = values.get(again.http.channel.server.headers, "mcp-session-id")
  local function in_new_session(verb)
    return t:wait(function()
      return values.filter(server:fetched(verb), function(call)
        return call.headers["mcp-session-id"] == id
      end)[1]
    end, traffic.grace_ms(t))
  end
  local first = server:received("initialize")[1]
  local check = t:check(RENEWED, first, again)
    :equal(again.params.capabilities, first.params.capabilities, "capabilities")
  if
    values.filter(server:fetched("GET"), function(get)
      return get.http.channel.server.status == 200
    end)[1]
  then
    local get = in_new_session("GET")
    check:that(get, "a GET stream, as the first session had", "none")
    t:check("stream:resume:names-last-event", get)
      :equal(values.get(get, "headers", "last-event-id"), nil, "in a new session, Last-Event-ID")
  end
  connection:close()
  t:check("session:close:sends-delete", again)
    :that(in_new_session("DELETE"), "a DELETE of the new session", "none")
end

return scenario {
  title = "The server forgets the session, and answers its id with 404",
  since = "2025-03-26",
  through = "2025-11-25",
  transport = "http",
  checks = {
    "session:close:sends-delete",
    "session:ended:initializes-anew",
    RENEWED,
    "stream:resume:names-last-event",
  },
  cases = {
    ["on-post"] = { is_compared = true },
    ["on-get"] = { on_get = true },
    again = { added = 3, title = "The server forgets the second session too", is_second = true },
  },
  run = function(t, case)
    local is_compared = case.is_compared and t:catalogue_has(3) and not (t.served or t.circumstances)
    local server = t:server { standalone = is_compared or false }
    if case.on_get then
      server:once("GET", function(call)
        forget(server)
        call:default()
      end)
    end
    local connection = t.subject:connect(server, is_compared and t:has("sampling") and SAMPLING or nil)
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
      if is_compared then
        agree_to_older(t, server)
        give_event_id(server, connection)
      end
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
    if is_compared and again and not t.has_failed_check then
      check_renewed(t, server, connection, table.remove(server:received("initialize")))
    end
  end,
}
