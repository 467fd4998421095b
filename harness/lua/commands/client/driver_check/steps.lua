-- The steps of a driver's self-check. The server behaves well throughout, and each step compares what the
-- driver reports with what passed on the wire, so a mistake is the driver's and not its client's.
local builders = require("peers.server.builders")
local coroutines = require("harness.lua.core.coroutines")
local inputs = require("harness.lua.mcp.inputs")
local protocol = require("harness.lua.mcp.protocol")
local values = require("harness.lua.core.values")

local get, show = values.get, values.show

local CALL = { name = "test_simple_text", arguments = { text = "a", list = { 1 } } }
local RESULT = values.merge(builders.tool_result("plain text"), { isError = false })
local CODE = 4711

---@class DriverStep
---@field title string
---@field needs? string a feature
---@field is_essential? boolean no verdict could be trusted after its mistake, so every run makes it first
---@field run fun(t: Context): string? gives the mistake

---@param t Context
---@param options? ConnectOptions
---@return Command connection
---@return Server
local function connect(t, options)
  local server = t:server({ tools = { [CALL.name] = builders.tool(builders.always(RESULT)) } })
  return t:control(t.subject:connect(server, options)), server
end

---@param t Context
---@param command Command
---@return table? said its outcome, if that came in time
local function outcome_of(t, command)
  return get(
    coroutines.wait(function()
      return command.report
    end, t.timeout_ms),
    "message"
  )
end

---@param t Context
---@param options? RequestOptions
---@return Command sent
---@return ServerCall call which the server leaves open
---@return Command connection
local function hold_call(t, options)
  local connection, server = connect(t)
  server:on("tools/call", function(call)
    if call.http and not call.sse then
      call.http:begin()
    end
  end)
  local sent = connection:send("tools/call", CALL, options)
  t:wait(function()
    return server:received("tools/call")[1] or sent.report
  end)
  if sent.report then
    sent:wait()
  end
  return sent, t:arrived(server:received("tools/call")[1]), connection
end

---@param method string
---@param member string
---@param result any
---@return string? mistake
local function misshapen(method, member, result)
  if get(result, member) == nil and get(result, "error") == nil then
    return ('For %s it reported %s. Report the result itself, as JSON: an object with "%s".'):format(
      method,
      show(result),
      member
    )
  end
end

---@param capability string
---@param request table
---@return DriverStep
local function answering(capability, request)
  return {
    title = ("it declares %s, and gives the entry of answers"):format(capability),
    needs = capability,
    run = function(t)
      local is_modern, canned = protocol.is_modern(t.revision), inputs.ANSWERS[request.method]
      if is_modern and not t:has("input-auto") then
        t:skip("the client leaves input requests to the application")
      end
      local connection, server =
        connect(t, { capabilities = { [capability] = {} }, answers = { [request.method] = canned } })
      local answer
      server:once("tools/call", function(call)
        if is_modern then
          return call:result({ resultType = "input_required", inputRequests = { question = request } })
        end
        answer = get(call:ask(request.method, request.params), "result")
        call:default()
      end)
      connection:request("tools/call", CALL)
      local first, retry = table.unpack(server:received("tools/call"))
      answer = answer or get(retry, "params", "inputResponses", "question")
      if not get(t:arrived(first).message:capabilities("client"), capability) then
        return ("The client declared no %s. Give it the capabilities of connect."):format(capability)
      end
      return not values.covers(answer, canned)
          and ("The server got %s for %s, and answers had %s."):format(
            show(answer),
            request.method,
            show(canned)
          )
        or nil
    end,
  }
end

---@type DriverStep[]
return {
  {
    title = "it reports a result as the server sent it",
    is_essential = true,
    run = function(t)
      local connection = connect(t)
      local listed = t:control(connection:request("tools/list")).result
      local mistake = misshapen("tools/list", "tools", listed)
      if not mistake and get(listed, "tools", 1, "input_schema") then
        return "It reported input_schema. Spell each member as the protocol does, such as inputSchema."
      end
      return mistake
        or misshapen("tools/call", "content", t:control(connection:request("tools/call", CALL)).result)
    end,
  },
  {
    title = "it reports an error as an error",
    is_essential = true,
    run = function(t)
      local connection, server = connect(t)
      server:on("tools/call", function(call)
        call:error(CODE, { message = "Refused on purpose" })
      end)
      local result = connection:request("tools/call", CALL).result
      return get(result, "error")
        and ('It reported the result %s. A failed call has "error" in place of "result".'):format(
          show(result)
        )
    end,
  },
  {
    title = "an error has its message and its code",
    run = function(t)
      local connection, server = connect(t)
      server:on("tools/call", function(call)
        call:error(CODE, { message = "Refused on purpose" })
      end)
      local called = connection:request("tools/call", CALL)
      if type(get(called.error, "message")) ~= "string" then
        return ('The call was refused, and it reported %s. Report {"error": {"message": "..."}}.'):format(
          show(get(called.report, "message"))
        )
      end
      local code = called.error.code
      return code ~= nil
          and code ~= CODE
          and ("It reported the code %s for %d. Pass the server's on, or leave it out."):format(
            show(code),
            CODE
          )
        or nil
    end,
  },
  {
    title = "it passes a request's params on",
    run = function(t)
      local connection, server = connect(t)
      connection:request("tools/call", CALL)
      connection:request("tools/list", { cursor = "later" })
      local sent = t:arrived(server:received("tools/call")[1]).params
      if not values.covers(sent, CALL) then
        return ("It was given %s, and the server got %s."):format(
          show(CALL),
          show({ name = sent.name, arguments = sent.arguments })
        )
      end
      local paged = server:received(function(call)
        return call.params.cursor == "later"
      end)
      return not paged[1]
          and "It was given a cursor, and the server got none. Pass it on, or answer unsupported."
        or nil
    end,
  },
  {
    title = "what it does not know is unsupported",
    run = function(t)
      local connection = connect(t)
      for _, fields in ipairs({
        { command = "no-such-command" },
        { command = "request", method = "no/such-method", params = {} },
      }) do
        local said = outcome_of(t, connection:follow(fields))
        local is_passed_on = fields.method and get(said, "error", "code") == protocol.METHOD_NOT_FOUND
        if not get(said, "unsupported") and not is_passed_on then
          return ('For %s it reported %s. Answer with "unsupported".'):format(
            fields.method or fields.command,
            said and show(said) or "nothing"
          )
        end
      end
    end,
  },
  {
    title = "it keeps two clients apart",
    run = function(t)
      local first, server = connect(t)
      local _, other = connect(t)
      first:send("tools/call", CALL)
      t:wait(function()
        return server:received("tools/call")[1] or other:received("tools/call")[1]
      end)
      return other:received("tools/call")[1]
          and 'A request went to the latest connection. Keep a client for each "client".'
        or nil
    end,
  },
  {
    title = "it reads commands while a call is under way",
    run = function(t)
      local _, call = hold_call(t)
      local said = outcome_of(t, t.subject:send({ command = "ping" }))
      call:default()
      return not said
          and "It did not answer until the call was over. Carry each command out in a task of its own."
        or nil
    end,
  },
  {
    title = "close returns after a connect that failed",
    run = function(t)
      local server = t:server():on("*", function(call)
        call:error(
          protocol.UNSUPPORTED_VERSION,
          { data = { supported = { "2099-01-01" }, requested = t.revision } }
        )
      end)
      return not t.subject:connect(server):close().report and "It gave no outcome for close." or nil
    end,
  },
  {
    title = "it reports progress under the id of its request",
    run = function(t)
      local sent, call = hold_call(t, { progress = true })
      if call.meta.progressToken == nil then
        call:default()
        return 'The request had no progressToken. Ask the client for progress, or answer "unsupported".'
      end
      call:notify("notifications/progress", { progressToken = call.meta.progressToken, progress = 1 })
      local said = sent:await("progress")
      call:default()
      return get(said, "params", "progress") ~= 1
          and ('It reported %s. Send {"event": "progress", "id": ..., "params": {"progress": 1}}.'):format(
            said and show(said) or "no event"
          )
        or nil
    end,
  },
  {
    title = "it sends the headers of connect",
    run = function(t)
      if t.transport ~= "http" then
        t:skip("it has no HTTP")
      end
      local connection, server = connect(t, { headers = { ["X-Driver-Check"] = "1" } })
      connection:request("tools/list")
      return not t:arrived(server:received("tools/list")[1]).headers["x-driver-check"]
          and "The server did not get them."
        or nil
    end,
  },
  {
    title = "in the mode legacy it begins with initialize",
    needs = "mode-legacy",
    run = function(t)
      local server = t:server({ era = "dual", legacy_versions = protocol.LEGACY_REVISIONS })
      t.subject:connect(server, { mode = "legacy" }):request("tools/list")
      local first = t:arrived(server:received()[1]).method
      return first ~= "initialize"
          and ("It began with %s. Heed the mode, or do not announce mode-legacy."):format(show(first))
        or nil
    end,
  },
  {
    title = "cancel ends the request",
    needs = "cancel",
    run = function(t)
      local sent = hold_call(t)
      sent:cancel()
      return not outcome_of(t, sent)
          and "The cancelled request got no outcome. Each command ends in one, here an error."
        or nil
    end,
  },
  {
    title = "listen gives the filter, and an event at its end",
    needs = "listen",
    run = function(t)
      local connection, server = connect(t)
      local subscription = t:control(connection:listen({ toolsListChanged = true }))
      if not get(subscription.result, "filter", "toolsListChanged") then
        return ('It reported %s. Report {"filter": ...}, as it was acknowledged.'):format(
          show(subscription.result)
        )
      end
      t:arrived(server:received("subscriptions/listen")[1]):result()
      return not subscription:ending()
          and 'It sent no event "subscription-end" with the id of listen, and "how".'
        or nil
    end,
  },
  answering("elicitation", inputs.CONFIRM),
  answering("sampling", inputs.SAMPLE),
  answering("roots", inputs.LIST_ROOTS),
}
