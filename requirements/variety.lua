-- Taking each legal form of a message as its plain form is taken. No statement says so of each member or
-- header, since it follows from the schema and the standards that MCP builds on.

---@param fields table
---@return RequirementDeclaration
local function must(fields)
  return values.merge({ added = 3, level = "MUST", role = "both" }, fields)
end

---@param fields table
---@return RequirementDeclaration
local function on_http(fields)
  return must(values.merge({ transport = "http", page = "basic/transports" }, fields))
end

---@param fields table
---@return RequirementDeclaration
local function policy(fields)
  return must(values.merge({ level = "POLICY", profile = "robustness", by_default = 3 }, fields))
end

requirement "message:members:reads-any-form"(must {
  page = "basic/index#schema",
  summary = "A message is taken with each optional member absent or present, and with each type and "
    .. "kind of value that the schema allows, empty and zero included.",
  reading = "The schema defines the messages, so all that fit it have to be taken. A client need not "
    .. "show its application the optional members.",
})

requirement "message:members:ignores-unknown"(policy {
  page = "basic/index#schema",
  summary = "A member that the revision does not define makes no difference, in params, results and "
    .. "every object inside them.",
  reading = "The schema closes no object, and each revision has added members. Nothing is added beside "
    .. "jsonrpc and id.",
})

requirement "message:members:wrong-type-answered"(policy {
  role = "server",
  page = "basic/index#error-responses",
  summary = "A request with null or another type for one of its parameters gets a response, and the "
    .. "server goes on.",
  reading = "A result will do as well as an error.",
})

requirement "message:arguments:sent-unchanged"(must {
  role = "client",
  page = "server/tools#calling-tools",
  summary = "A request has the arguments, URIs and other parameters that the application gave, also those "
    .. "that are null, false, zero or empty.",
})

requirement "schema:constructs:any-taken"(must {
  role = "client",
  page = "server/tools#tool",
  summary = "A tool is listed and called whatever constructs of JSON Schema its schemas have.",
})

requirement "jsonrpc:response:amid-other-messages"(must {
  role = "client",
  page = "basic/transports",
  summary = "A response is found among the notifications and requests that come before it, and "
    .. "without waiting for its stream to end.",
})

requirement "jsonrpc:id:per-direction"(must {
  through = "2025-11-25",
  page = "basic/index#requests",
  summary = "Each side numbers its own requests, so a request is not taken for the answer to one with "
    .. "the same id, and a cancellation concerns only its sender's.",
})

requirement "jsonrpc:response:server:matched-by-id"(must {
  role = "server",
  through = "2025-11-25",
  page = "basic/index#responses",
  summary = "A server matches a client's answers with its requests by their ids, and not by their order.",
})

requirement "lifecycle:handshake:survives-any-order"(policy {
  role = "server",
  through = "2025-11-25",
  page = "basic/lifecycle#initialization",
  summary = "A request that comes before notifications/initialized, or a second initialize, is answered "
    .. "or refused, and the server goes on.",
  reading = "A client has to wait only for the result of initialize. The answer may come after the "
    .. "notification.",
})

requirement "http:body:reads-any-spelling"(on_http {
  summary = "A body is read whatever white space, escapes and order of members its JSON has.",
})

requirement "http:body:reads-any-framing"(on_http {
  since = "2025-03-26",
  summary = "A body is read whether it has a length, comes in chunks or ends with its connection.",
  reading = "RFC 9112 demands it of every recipient, and lets a server ask for a length with status 411.",
})

requirement "http:media-type:takes-parameters"(on_http {
  since = "2025-03-26",
  summary = "A Content-Type of application/json may have a charset.",
  reading = "RFC 9110 lets a media type have parameters, and several HTTP libraries add this one.",
})

requirement "http:media-type:any-case"(on_http(policy {
  since = "2025-03-26",
  warns = true,
  summary = "The case of a Content-Type makes no difference.",
  reading = "RFC 9110 makes a media type case-insensitive. MCP names both types in lower case, and so "
    .. "does every SDK that mcpspar drives, so this only warns.",
}))

requirement "http:accept:reads-any-spelling"(on_http {
  role = "server",
  summary = "An Accept header that lists both types is taken in any order, with weights, among other "
    .. "types, and over two lines.",
  reading = "A wildcard alone is not sent, since a client has to list both types.",
})

requirement "http:headers:others-ignored"(on_http {
  since = "2025-03-26",
  summary = "Headers that MCP does not define make no difference, and neither does the order of headers.",
})

requirement "http:endpoint:keeps-url"(on_http {
  since = "2025-03-26",
  role = "client",
  summary = "Requests go to the endpoint as it was given, with its query and its percent-encoding.",
  trigger = "a driver, which is given a URL with a query",
})
