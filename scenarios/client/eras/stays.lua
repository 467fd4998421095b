local negotiation = require("scenarios.lib.negotiation")
local work = require("scenarios.lib.work")

---@param server Server
---@param call ServerCall
---@return any whether the client had ended a connection by then, or went to another process
local function is_of_later_connection(server, call)
  local ending = server:fetched("DELETE")[1]
  return call.stdio ~= values.get(server:received("tools/list"), 1, "stdio")
    or ending and ending.http.channel.client.seq < call.http.channel.client.seq
end

return scenario {
  title = "A dual-era client makes several requests of a server whose era it has found out",
  needs = { "dual-era" },
  checks = { "lifecycle:era:remembered", "lifecycle:era:untyped-result-is-complete" },
  cases = { legacy = { era = "legacy" }, modern = { era = "modern" } },
  run = function(t, case)
    local server, is_legacy = t:server { era = case.era }, case.era == "legacy"
    local result = { content = { { type = "text", text = "of the " .. case.era .. " era" } } }
    server:on(function(call)
      return call.method == "tools/call" and call.modern ~= is_legacy
    end, result)
    local connection = t.subject:connect(server, { mode = "auto" })
    local listed = connection:request("tools/list")
    if
      is_legacy
      and not listed.ok
      and server:received("tools/list")[1]
      and server:received("initialize")[1]
    then
      t:check("lifecycle:era:untyped-result-is-complete"):succeeded(listed)
      return
    end
    t:control(listed)
    local function tries_other_era(call)
      return is_legacy and negotiation.modern(call) or not is_legacy and call.method == "initialize"
    end
    local tries = #server:received(tries_other_era)

    local called = work.call(connection)

    local again = server:received(tries_other_era)[tries + 1]
    t:arrived(again or server:received("tools/call")[1])
    if again and t.served and is_of_later_connection(server, again) then
      t:skip("needs a program that makes several requests on one connection")
    end
    t:check("lifecycle:era:remembered", again)
      :that(not again, "requests of the server's era only", again and again.method)
    if is_legacy and not again then
      t:check("lifecycle:era:untyped-result-is-complete"):succeeded(listed):received(called, result)
    end
  end,
}
