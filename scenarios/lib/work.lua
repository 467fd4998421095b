-- Ordinary work for a client, in the steps that any driver can take: connect, list, call.
local builders = require("peers.server.builders")
local json = require("native.json")
local values = require("harness.lua.core.values")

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

---Connects for a scenario about the application's subscriptions. Those that the client opens by itself on
---connecting stay open, and are left out of what the server has received.
---@param t Context
---@param server Server
---@return Command connection
function work.begin_listening(t, server)
  local connection = t:control(t.subject:connect(server))
  if not t.served then
    connection:try("resources/templates/list")
    server.calls = values.filter(server.calls, function(call)
      return call.method ~= "subscriptions/listen"
    end)
  end
  return connection
end

---@param connection Command
---@param name? string
---@param arguments? table
---@return Command
function work.call(connection, name, arguments)
  return connection:request("tools/call", { name = name or "test_simple_text", arguments = arguments or {} })
end

---@param result table of a tool
---@return table result of tools/list, with the same text and further members
local function as_listing(result)
  local tool = { name = "described", description = result.content[1].text, inputSchema = { type = "object" } }
  local listing = values.merge(result, { tools = { tool } })
  listing.content = nil
  return listing
end

---Makes a call that is answered with the result, spelled in some way. A program that shrugs off a failed call
---gets a listing instead, without which it cannot go on.
---@param t Context
---@param server Server
---@param connection Command
---@param write fun(call: ServerCall, text: string) is given the whole response as JSON
---@param result? table
---@return Command
function work.call_answered_by(t, server, connection, write, result)
  local program = connection --[[@as HostConnection]]
  local is_listed = program.hides_result and program:shows_only_listings()
  local method = is_listed and "tools/list" or "tools/call"
  local before = #server:received(method)
  result = result or work.AWKWARD_RESULT
  server:on(method, function(call)
    call.deliberate, call.answered = true, true
    write(call, json.encode(call:response(is_listed and as_listing(result) or result)))
  end)
  local called = is_listed and connection:request(method) or work.call(connection)
  t:arrived(server:received(method)[before + 1])
  return called
end

---A reply that is the usual one, but for some members of its result.
---@param members table<string, any> false leaves one out
---@return Reply
function work.with_members(members)
  return function(call)
    local respond = call.response
    function call.response(_, result)
      local message = respond(call, result)
      for name, value in pairs(members) do
        message.result[name] = value or nil
      end
      return message
    end
    call:default()
  end
end

---For comparing what a client does in two situations. It listens and pings in its own time, and its requests
---may overtake each other.
---@param server Server
---@param after? integer how many messages to leave out
---@return string[] methods sorted
function work.methods_used(server, after)
  local methods = values.filter({ table.unpack(server:methods(), (after or 0) + 1) }, function(method)
    return method ~= "subscriptions/listen" and method ~= "ping"
  end)
  table.sort(methods)
  return methods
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
