-- HTTP+SSE, the HTTP transport of 2024-11-05, and how later clients fall back to it.
local PAGE = "2024-11-05/basic/transports#http-with-sse"

requirement "http-sse:endpoint:announced" {
  level = "MUST",
  role = "server",
  through = "2024-11-05",
  transport = "http",
  needs = { "http-sse" },
  page = PAGE,
  summary = "Each client that connects gets an endpoint event, with a URI where its own messages are taken.",
}

requirement "http-sse:messages:on-stream" {
  level = "MUST",
  role = "server",
  through = "2024-11-05",
  transport = "http",
  needs = { "http-sse" },
  page = PAGE,
  summary = "The server's messages go on the event stream, and not in the response to a POST.",
  reading = "A POST that is refused may have an error as its body.",
  on_message = function(check, message)
    local channel = message.channel
    if channel.is_sse and channel.server.status < 400 then
      check:that(not channel.outlet, "the message on the stream", "in the response to the POST")
    end
  end,
}

requirement "http-sse:endpoint:posts-there" {
  level = "MUST",
  role = "client",
  through = "2024-11-05",
  transport = "http",
  needs = { "http-sse" },
  page = PAGE,
  summary = "A client posts each message to the URI of the endpoint event, be that absolute or relative.",
}

requirement "http-sse:endpoint:same-origin" {
  level = "POLICY",
  profile = "robustness",
  role = "client",
  through = "2024-11-05",
  transport = "http",
  needs = { "http-sse" },
  page = PAGE,
  summary = "A client posts nothing to an endpoint on another origin than the stream's.",
}

requirement "http-sse:fallback:on-refused-post" {
  level = "POLICY",
  profile = "negotiation",
  role = "client",
  transport = "http",
  needs = { "sse-fallback" },
  page = "basic/transports/streamable-http#httpsse-transport-2024-11-05",
  summary = "When its POST gets 400, 404 or 405, a client opens the URL as an HTTP+SSE stream and goes on there.",
  reading = "The specification describes this for clients that want it, with no keyword.",
}

requirement "http-sse:fallback:not-on-modern-error" {
  level = "POLICY",
  profile = "negotiation",
  role = "client",
  since = "2026-07-28",
  transport = "http",
  needs = { "sse-fallback", "mode-auto" },
  page = "basic/transports/streamable-http#httpsse-transport-2024-11-05",
  summary = "A refusal with a modern error is no reason to try HTTP+SSE.",
}

requirement "http-sse:deprecated:left-behind" {
  level = "SHOULD",
  role = "both",
  since = "2026-07-28",
  transport = "http",
  statements = {
    "basic/transports/streamable-http#httpsse-transport-2024-11-05/1",
    "basic/transports/streamable-http#httpsse-transport-2024-11-05/2",
  },
  summary = "New implementations do without HTTP+SSE, and existing ones move to Streamable HTTP.",
  unobservable = "It is a project's decision, and keeping the transport for older peers is allowed.",
}
