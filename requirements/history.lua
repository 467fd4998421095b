-- What a peer makes of one request does not depend on the others. JSON-RPC takes that for granted, so no
-- statement says it.

requirement "jsonrpc:request:served-again" {
  added = 3,
  level = "MUST",
  role = "server",
  page = "basic/index#requests",
  summary = "A request that changes nothing, and that is served at one point of a conversation, is not refused "
    .. "at another.",
  reading = "A server may limit rates, end a session and change what it offers. So of an ordinary server only "
    .. "an error counts that calls the request malformed or its method unknown, and of discovery, ping and the "
    .. "listings also -32602 and -32603. Of a fixture, any error counts that names no limit, and so does a "
    .. "result with other kinds of content.",
}

requirement "jsonrpc:response:answers-own-request" {
  added = 3,
  level = "MUST",
  role = "server",
  page = "basic/index#responses",
  summary = "A response holds the outcome of the request whose id it has, and not that of another.",
  reading = "It is another's if it repeats that one's arguments and none of its own, or is about another task, "
    .. "or about another resource than it is at other times.",
  trigger = "a resource, or a prompt or a tool that repeats its arguments",
}

requirement "jsonrpc:request:client:sent" {
  added = 3,
  level = "MUST",
  role = "client",
  page = "basic/index#requests",
  summary = "Each call on a sound connection reaches the server with the arguments that it was given, whatever "
    .. "came before it.",
  reading = "A client may make one call at a time, answer from its cache, and give a connection up after a "
    .. "stream was cut or the server broke a rule.",
}
