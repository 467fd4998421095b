-- Clients that take a message only in the form in which most servers send it.
local Agent = require("peers.reference.oauth.agent")
local Application = require("peers.reference.application")
local Call = require("peers.client.call")
local Decoder = require("harness.lua.trace.decoder")
local challenge = require("harness.lua.mcp.oauth.challenge")
local client_receives = require("peers.reference.faults.client_receives")
local edits = require("peers.reference.faults.edits")
local fault = require("peers.reference.faults.fault")
local input = require("peers.reference.layers.input")
local json = require("native.json")
local mirroring = require("harness.lua.mcp.mirroring")
local oauth = require("peers.reference.faults.oauth")
local protocol = require("harness.lua.mcp.protocol")
local sessions = require("peers.reference.layers.sessions")
local url = require("harness.lua.core.url")
local values = require("harness.lua.core.values")

local get = values.get

local MEMBERS, RESULTS, HANDSHAKE =
  "message:members:reads-any-form", "client/variety/results", "client/variety/handshake"
local WHOLE = RESULTS .. "/whole"
local HTTP, LEGACY = { transport = "http" }, { revision = protocol.LEGACY }

---@param picks fun(call: Call): any
---@return fun()
local function failing(picks)
  return edits.wrapping(Call, "receive", function(original, call, message)
    original(call, message)
    if message == call.response and picks(call) then
      call.ok, call.result, call.error = false, nil, { message = "cannot be read" }
    end
  end)
end

---@param list any
---@param ... string
---@return boolean whether an item has something at that path
local function any_has(list, ...)
  for _, item in ipairs(values.array(list)) do
    if get(item, ...) ~= nil then
      return true
    end
  end
  return false
end

---@param picks fun(message: Message, call: Call): any
---@return fun()
local function taking_for_response(picks)
  return edits.wrapping(Call, "receive", function(original, call, message)
    if call.response then
      return
    end
    original(call, message)
    if message.from == "server" and not call.response and picks(message, call) then
      call.response, call.ok, call.result = message, true, {}
    end
  end)
end

---@param misread fun(bytes: string): string
---@return fun()
local function misreading(misread)
  return edits.wrapping(Decoder, "data", function(original, decoder, channel, event, bytes)
    original(decoder, channel, event, event.from == "server" and misread(bytes) or bytes)
  end)
end

return {
  fault(
    MEMBERS,
    "cannot read a resource's size",
    WHOLE,
    failing(function(call)
      return any_has(get(call.result, "resources"), "size")
    end)
  ),
  fault(
    MEMBERS,
    "cuts a text at NUL",
    WHOLE,
    oauth.result_of(Application, "report", function(report)
      for _, block in ipairs(values.array(get(report.result, "content"))) do
        block.text = block.text and block.text:match("^[^\0]*")
      end
    end)
  ),
  fault(
    MEMBERS,
    "loses an empty result",
    WHOLE,
    edits.wrapping(Call, "receive", function(original, call, message)
      return values.same(get(message.result, "prompts"), json.array()) or original(call, message)
    end),
    { stalls = true, revision = protocol.MODERN }
  ),
  fault(
    MEMBERS,
    "demands that an error's data be an object",
    "client/variety/errors",
    failing(function(call)
      return type(get(call.error, "data")) == "string"
    end)
  ),
  fault(
    MEMBERS,
    "demands a session id",
    HANDSHAKE,
    failing(function(call)
      return call.sent.method == "tools/list" and not call.client.session_id
    end),
    values.merge(HTTP, LEGACY)
  ),
  fault(
    MEMBERS,
    "takes a temperature only as a fraction",
    "client/variety/input-requests/sampling",
    oauth.result_of(input, "sampling_problem", function(_, params)
      return math.type(params.temperature) == "integer" and "not a float" or nil
    end)
  ),
  fault(
    MEMBERS,
    "drops a notification without params",
    "client/variety/notifications",
    client_receives("notifications/tools/list_changed", function(_, message, usual)
      if message.value.params then
        usual()
      end
    end),
    { stalls = true, revision = protocol.LEGACY }
  ),
  fault(
    "message:members:ignores-unknown",
    "refuses a member of a capability that it does not know",
    HANDSHAKE,
    failing(function(call)
      return get(call.result, "capabilities", "tools", "mcpsparUnknown")
    end),
    LEGACY
  ),
  fault(
    MEMBERS,
    "demands a polling interval",
    "client/variety/tasks",
    failing(function(call)
      return call.sent.method == "tasks/get"
        and not (get(call.result, "pollInterval") or get(call.result, "pollIntervalMs"))
    end)
  ),
  fault(
    MEMBERS,
    "demands structured content of a tool that failed",
    "client/variety/failed-tool",
    failing(function(call)
      return get(call.result, "isError") and get(call.request:tool(call.sent.params.name), "outputSchema")
    end)
  ),
  fault(
    "jsonrpc:response:amid-other-messages",
    "reads a stream to its end before it looks at it",
    RESULTS .. "/streamed",
    edits.wrapping(Call, "is_over", function(original, call)
      return original(call) and (call.status ~= 200 or call.ended ~= nil or call.aborted == true)
    end),
    { transport = "http", stalls = true, revision = protocol.MODERN }
  ),
  fault(
    MEMBERS,
    "crashes on a prompt's argument without a description",
    WHOLE,
    failing(function(call)
      return any_has(get(call.result, "prompts"), "arguments", 1)
        and not any_has(call.result.prompts, "arguments", 1, "description")
        and os.exit(1)
    end),
    { revision = protocol.MODERN }
  ),
  fault(
    "message:arguments:sent-unchanged",
    "leaves out an argument that is null",
    "client/variety/arguments",
    edits.client_requests("tools/call", function(params)
      params.arguments.none = nil
    end)
  ),
  fault(
    "schema:constructs:any-taken",
    "demands that a type be a string",
    "client/variety/schemas",
    failing(function(call)
      return any_has(get(call.result, "tools"), "inputSchema", "properties", "a_list_of_types")
    end)
  ),
  fault(
    "jsonrpc:response:amid-other-messages",
    "takes the first event for the response",
    RESULTS .. "/streamed",
    taking_for_response(function(message)
      return message.kind == "notification"
    end),
    HTTP
  ),
  fault(
    "jsonrpc:id:per-direction",
    "takes any message with its request's id for the response",
    RESULTS .. "/streamed",
    taking_for_response(function(message, call)
      return message.id == call.id
    end),
    HTTP
  ),
  fault(
    "http:media-type:takes-parameters",
    "takes only the bare media type in the handshake",
    HANDSHAKE,
    failing(function(call)
      return call.sent.method == "initialize" and call.headers["content-type"]:find("json;")
    end),
    values.merge(HTTP, LEGACY)
  ),
  fault(
    "http:media-type:any-case",
    "takes a media type only in lower case",
    WHOLE,
    failing(function(call)
      return call.headers["content-type"]:find("^A")
    end),
    HTTP
  ),
  fault(
    "http:body:reads-any-framing",
    "takes the end of a connection for an error",
    WHOLE,
    failing(function(call)
      return call.headers.connection == "close"
    end),
    HTTP
  ),
  fault(
    "http:body:reads-any-spelling",
    "looks for a brace in the first byte",
    WHOLE,
    failing(function(call)
      return call.response.raw:find("^%s")
    end),
    HTTP
  ),
  fault(
    "http:headers:others-ignored",
    "refuses a header that is repeated",
    WHOLE,
    failing(function(call)
      return call.headers.vary
    end),
    HTTP
  ),
  fault(
    "http:endpoint:keeps-url",
    "drops the query",
    HANDSHAKE,
    edits.wrapping(Application, "open", function(original, application, ...)
      application.settings.url = application.settings.url:match("^[^?]*")
      original(application, ...)
    end),
    HTTP
  ),
  fault(
    "stdio:framing:reads-any-spelling",
    "decodes each piece of a line by itself",
    "client/stdio/framing",
    misreading(function(bytes)
      return utf8.len(bytes) and bytes or bytes:gsub("[\x80-\xFF]", "\u{FFFD}")
    end),
    { field_bug = "F38" }
  ),
  fault(
    "http:stream:reads-any-spelling",
    "ends a line of an event at U+2028",
    "client/http/stream-spellings/comments",
    misreading(function(bytes)
      return (bytes:gsub("\u{2028}", "\n"))
    end),
    { transport = "http", revision = protocol.LEGACY, stalls = true, field_bug = "F39" }
  ),
  fault(
    "http:params:mirrored",
    "calls a tool past its own mirroring",
    "client/http/mirrored-values",
    oauth.always(mirroring, "headers", {}),
    { transport = "http", field_bug = "F40" }
  ),
  fault(
    "session:ended:initializes-anew",
    "begins a new session only once",
    "client/sessions/forgotten/again",
    edits.wrapping(sessions, "has_lost_session", function(original, call)
      local client = call and call.client
      local is_first = original(call) and not client.has_renewed
      client.has_renewed = client.has_renewed or is_first
      return is_first
    end),
    HTTP
  ),

  fault(
    "jsonrpc:result:absent-type-alike",
    "demands a resultType of a prompt alone",
    "client/jsonrpc/absent-type",
    failing(function(call)
      return get(call.result, "messages") and not call.result.resultType
    end)
  ),
  fault(
    MEMBERS,
    "cannot read a binary resource in a prompt",
    WHOLE,
    failing(function(call)
      return any_has(get(call.result, "messages"), "content", "resource", "blob")
    end)
  ),

  oauth.client("documents:reads-any-form", "variety")(
    "takes only the token type Bearer",
    oauth.result_of(Agent, "redeem", function(answer, agent)
      agent:demand(answer.value.token_type == "Bearer", "unsupported token type")
    end)
  ),
  oauth.client("endpoints:keeps-url", "variety")(
    "replaces the query of an endpoint",
    edits.wrapping(url, "with_query", function(original, address, fields)
      return original(address:match("^[^?]*"), fields)
    end)
  ),
  oauth.client("credentials:opaque", "variety")(
    "cuts a long token",
    oauth.result_of(Agent, "token", function(token)
      return token and token:sub(1, 2048)
    end)
  ),
  oauth.client("challenge:understood", "variety")(
    "takes the first scope= in the header",
    edits.wrapping(challenge, "parse", function(original, header)
      local parameters = original(header)
      return parameters and values.merge(parameters, { scope = header:match('scope="?(%w*)') })
    end)
  ),
  oauth.client("refresh:uses-latest", "second-round/rotated")(
    "keeps its first refresh token",
    oauth.token_request(function(form, agent)
      ---@cast agent Agent|{ first_token?: string }
      agent.first_token = agent.first_token or form.refresh_token
      form.refresh_token = form.refresh_token and agent.first_token
    end)
  ),
  oauth.client("refresh:keeps-token", "second-round/kept")(
    "forgets its refresh token",
    oauth.result_of(Agent, "redeem", function(answer, agent)
      agent:account().tokens = answer.ok and answer.value or nil
    end)
  ),
  oauth.client("refresh:refusal-reauthorizes", "second-round/refused")(
    "gives up when a refresh is refused",
    oauth.result_of(Agent, "refresh", function(is_refreshed, agent)
      agent:demand(is_refreshed ~= false, "the refresh was refused")
    end)
  ),
  oauth.client("renewal:works-again", "second-round")(
    "renews its token only once",
    edits.wrapping(Agent, "authorize", function(original, agent, challenged)
      agent.rounds = (agent.rounds or 0) + 1
      agent:demand(agent.rounds < 3, "already authorized")
      original(agent, challenged)
    end)
  ),
}
