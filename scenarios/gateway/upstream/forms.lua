local builders = require("peers.server.builders")
local gateways = require("scenarios.lib.gateways")

---@param call ServerCall
local function as_stream(call)
  call.http.stream = true
  call:result(gateways.DONE)
end

---@param call ServerCall
local function oddly_spelt(call)
  local text = json.encode(call:response(gateways.DONE))
  call.http.split = 64
  call.http:write((": one moment\r\n\r\ndata:{\r\ndata: %s\r\n\r\n"):format(text:sub(2)))
  call.answered = true
  call.http:finish()
end

return scenario {
  title = "The upstream answers in each legal form, out of order, and with a ping of its own",
  since = "2024-11-05",
  added = 3,
  checks = {
    "http:response:reads-both-forms",
    "http:stream:reads-any-spelling",
    "jsonrpc:request:client:answered",
    "jsonrpc:response:matched-by-id",
  },
  ---@param t GatewayContext
  run = function(t, case)
    gateways.server(t, case)
    local user = gateways.user(t)
    user:open_stream()
    local control, plain = user:call()
    t:control(control)

    if t:arrived(plain).http then
      local call, arrived = user:call(as_stream)
      t:check("http:response:reads-both-forms", arrived):received(call, gateways.DONE)
      if call.ok then
        call, arrived = user:call(oddly_spelt)
        t:check("http:stream:reads-any-spelling", arrived):received(call, gateways.DONE)
      end
    end

    local first, second = user:hold("first"), user:hold("second", nil, nil, t:scaled(1000))
    local held = assert(first.held)
    if not held.modern then
      local response = held:ask("ping")
      t:check("jsonrpc:request:client:answered", first.call, held, response)
        :that(response, "a response to the upstream's ping", "none came")
    end
    if second.held then
      second.held:result(builders.tool_result("second"))
      held:result(builders.tool_result("first"))
      t:check("jsonrpc:response:matched-by-id", held, second.held)
        :received(second.call:wait(), builders.tool_result("second"))
        :received(first.call:wait(), builders.tool_result("first"))
    end
  end,
}
