local automated = require("scenarios.lib.automated")
local further = require("scenarios.lib.further")
local work = require("scenarios.lib.work")

---@param t Context
---@param server Server
---@param connection Command
---@param death Reply
---@return ServerCall fatal
local function lose_call(t, server, connection, death)
  local before = #server:received("tools/call")
  server:once("tools/call", death)
  local lost = work.call(connection)
  local fatal = t:arrived(server:received("tools/call")[before + 1])
  t:check("jsonrpc:request:fails-when-lost", fatal, lost)
    :that(lost.ok or lost.error ~= nil, "an error for the caller, or a second attempt", lost:describe())
  return fatal
end

---@param call ServerCall
local function exit_in_mid_line(call)
  call.stdio:write('{"jsonrpc":"2.0",')
  call.stdio:exit(0)
end

return scenario {
  title = "The server's process dies in the middle of a call, and another exits with 0 in the middle of a line",
  since = "2024-11-05",
  transport = "stdio",
  checks = { "jsonrpc:request:fails-when-lost", "stdio:restart:after-exit" },
  run = function(t)
    automated(t, "start the server again")
    local server = t:server()
    local connection = work.begin(t, server)

    local fatal = lose_call(t, server, connection, stdio.exit(70))

    local is_modern = protocol.is_modern(t.revision)
    if is_modern then
      t:check("stdio:restart:after-exit", fatal):succeeded(work.call(connection), "the next call")
    end
    if further.is_due(t) and not t.has_failed_check then
      connection = is_modern and connection or work.begin(t, server)
      lose_call(t, server, connection, rpc.deliberate(exit_in_mid_line))
    end
  end,
}
