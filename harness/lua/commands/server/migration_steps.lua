-- What the stateless revision asks in place of each thing that a legacy server may use, in the order in
-- which it is told.

---@class MigrationStep
---@field topic string
---@field title string
---@field change string
---@field page string of the specification

---@type MigrationStep[]
return {
  {
    topic = "handshake",
    title = "The handshake",
    change = "Answer server/discover. Take the version and the client's capabilities from each request's _meta, "
      .. "and remember neither. Put resultType in every result. initialize may stay, for older clients.",
    page = "basic/versioning",
  },
  {
    topic = "sessions",
    title = "Sessions",
    change = "There is no Mcp-Session-Id. Keep what has to outlast a call behind a handle that a tool returns and "
      .. "takes as an argument. Give every connection the same lists.",
    page = "basic#statelessness",
  },
  {
    topic = "requests",
    title = "Requests to the client",
    change = "A server sends no requests. Return an input_required result with inputRequests, and go on when the "
      .. "client repeats its call with inputResponses. Carry what you need until then in requestState.",
    page = "basic/patterns/mrtr",
  },
  {
    topic = "deprecated",
    title = "Sampling and roots",
    change = "Both still work, as input requests, but are deprecated. Plan to call a model yourself, and to take "
      .. "folders as arguments or settings.",
    page = "deprecated",
  },
  {
    topic = "elicitation-ids",
    title = "The end of a URL elicitation",
    change = "Nothing announces it, and there is no elicitationId. The client repeats its call; recognise that by "
      .. "requestState.",
    page = "client/elicitation",
  },
  {
    topic = "get-stream",
    title = "The GET stream",
    change = "Answer GET with 405. A client that wants to hear of changes posts subscriptions/listen, whose "
      .. "response stays open. Progress and logs go on the response to their own request.",
    page = "basic/patterns/subscriptions",
  },
  {
    topic = "changes",
    title = "Notifications of changes",
    change = "Serve subscriptions/listen, which also takes the place of resources/subscribe. Acknowledge it first, "
      .. "send only the kinds that it asks for, and put its id on each.",
    page = "basic/patterns/subscriptions",
  },
  {
    topic = "resumption",
    title = "Resuming a stream",
    change = "Event ids and Last-Event-ID are gone. A closed response cancels its request, and the client may send "
      .. "that again as a new one, so make calls safe to repeat.",
    page = "basic/transports/streamable-http#cancellation",
  },
  {
    topic = "ping",
    title = "Ping",
    change = "There is no ping, in either direction. Point health checks at server/discover.",
    page = "changelog#major-changes",
  },
  {
    topic = "logging",
    title = "Log levels",
    change = "There is no logging/setLevel. Log to the client only during a request whose _meta has a logLevel, "
      .. "and at that level or above. The feature is deprecated, in favour of standard error and OpenTelemetry.",
    page = "server/utilities/logging#per-request-log-level",
  },
  {
    topic = "tasks",
    title = "Tasks",
    change = "They are now the extension io.modelcontextprotocol/tasks, and the server decides which call becomes "
      .. "one. tasks/get carries the result, tasks/update brings input, and tasks/result and tasks/list are gone.",
    page = "changelog#major-changes",
  },
  {
    topic = "caching",
    title = "Cache hints",
    change = "Put ttlMs and cacheScope in these results, and in that of server/discover.",
    page = "server/utilities/caching",
  },
  {
    topic = "headers",
    title = "Request headers",
    change = "Refuse a POST whose MCP-Protocol-Version, Mcp-Method or Mcp-Name is missing or differs from its "
      .. "body, with 400 and error -32020.",
    page = "basic/transports/streamable-http#server-validation",
  },
  {
    topic = "http-sse",
    title = "The HTTP+SSE transport",
    change = "It cannot carry this revision. Serve Streamable HTTP, at one endpoint that takes POST.",
    page = "basic/transports/streamable-http",
  },
  {
    topic = "not-found",
    title = "A resource that is not found",
    change = "Its error is -32602.",
    page = "server/resources#error-handling",
  },
}
