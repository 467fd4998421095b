-- Ordinary work for a client, in the steps that any driver can take: connect, list, call.
local builders = require("peers.server.builders")
local json = require("native.json")

local work = {}

---Characters of every length in UTF-8, those that some readers take for line ends, and a line that
---would be a field of an event.
work.AWKWARD_RESULT = {
  content = {
    { type = "text", text = "gr\u{FC}\u{DF}e \u{4E16} \u{1F426} \u{85}\u{2028}\u{2029}\r\n\ndata: x" },
  },
}

---Gives test_simple_text arguments of any type. A client may leave out those that the schema does not name.
---@param server Server
---@param ... string
function work.declare(server, ...)
  local schema = { type = "object", properties = {} }
  for _, argument in ipairs({ ... }) do
    schema.properties[argument] = {}
  end
  server.tools.test_simple_text = builders.tool(server.tools.test_simple_text.serve, { inputSchema = schema })
end

---@param t Context
---@param server Server
---@param options? ConnectOptions
---@return Command connection
---@return Command listing
function work.begin(t, server, options)
  local connection = t:control(t.subject:connect(server, options))
  return connection, t:control(connection:request("tools/list"))
end

---@param connection Command
---@param name? string
---@param arguments? table
---@return Command
function work.call(connection, name, arguments)
  return connection:request("tools/call", { name = name or "test_simple_text", arguments = arguments or {} })
end

---Makes a call that is answered with the result, spelled in some way.
---@param t Context
---@param server Server
---@param connection Command
---@param write fun(call: ServerCall, text: string) is given the whole response as JSON
---@param result? table
---@return Command
function work.call_answered_by(t, server, connection, write, result)
  local before = #server:received("tools/call")
  server:on("tools/call", function(call)
    call.deliberate, call.answered = true, true
    write(call, json.encode(call:response(result or work.AWKWARD_RESULT)))
  end)
  local called = work.call(connection)
  t:arrived(server:received("tools/call")[before + 1])
  return called
end

---@param server Server
---@return Message[] responses grows as the client sends them
function work.responses_to(server)
  local responses = {}
  server:on(function(call)
    return call.message and (call.message.kind == "result" or call.message.kind == "error")
  end, function(call)
    responses[#responses + 1] = call.message
    call:default()
  end)
  return responses
end

return work
