-- Advice on HTTP, sessions, event streams and stdio.

advice "http-sse:endpoint" {
  harm = "outage",
  matters = "Messages go to the wrong place, so the older HTTP+SSE transport does not work.",
  mend = "The server opens each stream with an endpoint event of its own. The client resolves that "
    .. "against the stream's URL, and posts there.",
}

advice "http-sse:endpoint:same-origin" {
  harm = "security",
  matters = "A server can have the client post its messages and credentials to any host.",
  mend = "Refuse an endpoint whose origin is not that of the stream.",
}

advice "http-sse:fallback" {
  harm = "compatibility",
  matters = "A server that has only HTTP+SSE cannot be used, or a modern server's error is hidden by a "
    .. "pointless attempt.",
  mend = "Open the URL with GET when the first POST gets 400, 404 or 405, unless the body is a modern "
    .. "error.",
}

advice "http-sse:messages" {
  harm = "outage",
  matters = "Clients of this transport read only the stream, and so never get the answer.",
  mend = "Answer the POST with 202, and write the message to the client's stream.",
}

advice "http:accept" {
  harm = "compatibility",
  matters = "A client or proxy that writes Accept in this way is refused.",
  mend = "Join all Accept lines, and parse them as a list of media ranges with parameters.",
}

advice "http:annotation" {
  role = "server",
  harm = "outage",
  matters = "Clients drop a tool whose x-mcp-header is invalid, so users never see it.",
  mend = "Put x-mcp-header only on string, integer or boolean properties that are reached through "
    .. "properties alone, each with an HTTP token of its own.",
}

advice "http:annotation" {
  role = "client",
  harm = "compatibility",
  matters = "The model is offered a tool whose calls cannot get the right headers, or one bad tool costs "
    .. "all the others.",
  mend = "Validate each tool's x-mcp-header as it is listed, and drop just the tools that fail.",
}

advice "http:body" {
  harm = "compatibility",
  matters = "It fails behind a proxy, or with a peer, that frames or formats the body in this way.",
  mend = "Let the HTTP library read the body to its end, and a JSON parser take it apart.",
}

advice "http:endpoint:keeps-url" {
  harm = "outage",
  matters = "A server whose URL has a query or escapes, such as a tenant or a key, cannot be reached.",
  mend = "Send requests to the URL as it was configured, and do not build it anew from parts.",
}

advice "http:endpoint:takes-every-post" {
  harm = "outage",
  matters = "Clients know only one URL, so this request cannot be made at all.",
  mend = "Route every POST to the endpoint into the same dispatcher.",
}

advice "http:headers http:params" {
  role = "server",
  harm = "security",
  matters = "A gateway that routes or authorizes by these headers can be shown one request while the "
    .. "server runs another.",
  mend = "Before dispatch, compare each Mcp- header with the body, after strict decoding of the Base64 "
    .. "form. Refuse one that is missing, repeated, malformed or different with status 400 and "
    .. "-32020.",
}

advice "http:headers:version-mismatch-32020" {
  harm = "diagnosis",
  matters = "A client whose version header is wrong is served anyway, or gets an error that does not say "
    .. "so.",
  mend = "Compare MCP-Protocol-Version with the version in _meta before the request is routed by "
    .. "either, and refuse a difference with status 400 and -32020.",
}

advice "http:headers:decodes-base64 http:headers:markers-exact" {
  harm = "outage",
  matters = "Calls whose name or argument is not plain ASCII, or looks encoded, are refused or compared "
    .. "wrongly.",
  mend = "Decode a value only if it has both markers in lower case, and then compare it with the body.",
}

advice "http:headers http:params" {
  role = "client",
  harm = "outage",
  matters = "A server that compares headers with the body refuses the call.",
  mend = "Derive Mcp-Method, Mcp-Name and each Mcp-Param header from the final body. Use the Base64 "
    .. "form for what is not plain ASCII, and no header for an argument that is null or absent.",
}

advice "http:headers:names-any-case http:headers:others-ignored" {
  harm = "compatibility",
  matters = "It fails behind a proxy, since those add, reorder and respell headers.",
  mend = "Look headers up by name without regard to case, and overlook the rest.",
}

advice "http:params:compared-as-numbers http:params:not-expected" {
  harm = "compatibility",
  matters = "A correct call is refused for its headers.",
  mend = "Compare an integer's header as a number, and expect none for an argument that is null or "
    .. "absent.",
}

advice "http:params:relists-on-mismatch" {
  harm = "compatibility",
  matters = "After the server has changed a tool's headers, its calls fail until the client is restarted.",
  mend = "On -32020, list the tools again and repeat the call once.",
}

advice "http:params:safe-integers" {
  harm = "compatibility",
  matters = "Programs that read numbers as doubles take two such integers for one, so a gateway and the "
    .. "server can disagree.",
  mend = "Refuse an integer beyond 2^53 - 1 in a mirrored argument, or make the argument a string.",
}

advice "http:host" {
  harm = "security",
  matters = "Through DNS rebinding, a web page in the user's browser can reach this local server and read "
    .. "its answers.",
  mend = "Refuse with 403 a request whose Host is not one of the server's own names.",
}

advice "http:origin" {
  harm = "security",
  matters = "A web page in the user's browser can reach this server and call its tools, on a private "
    .. "address by DNS rebinding.",
  mend = "Before anything else, and for every HTTP method, refuse with 403 a request whose Origin is "
    .. "present and not on your list.",
}

advice "http:origin:refused-403" {
  harm = "diagnosis",
  matters = "The refusal looks like another fault, so a client may try to sign in or fall back.",
  mend = "Give status 403 for an Origin that is not allowed.",
}

advice "http:legacy-traffic" {
  harm = "compatibility",
  matters = "An older client gets a misleading answer, or a modern one is refused for a header that means "
    .. "nothing here.",
  mend = "Answer GET and DELETE with 405, and overlook Mcp-Session-Id and Last-Event-ID.",
}

advice "http:media-type" {
  harm = "compatibility",
  matters = "A peer or proxy that writes Content-Type in this way is refused.",
  mend = "Parse Content-Type, and compare only its type and subtype, in lower case.",
}

advice "http:method" {
  harm = "diagnosis",
  matters = "Clients and gateways that go by the status misread an unknown method.",
  mend = "Send the -32601 of an unknown method with status 404.",
}

advice "http:notification" {
  harm = "compatibility",
  matters = "Some clients try to parse the answer and fail, at notifications/initialized already.",
  mend = "Answer a POST that holds no request with 202 and an empty body.",
}

advice "http:request" {
  harm = "outage",
  matters = "Servers that check this refuse every request.",
  mend = "POST each message by itself to the endpoint, with Content-Type: application/json and Accept: "
    .. "application/json, text/event-stream.",
}

advice "http:response:content-type" {
  harm = "outage",
  matters = "Clients choose their parser by Content-Type, and fail the call on any other.",
  mend = "Answer with application/json or text/event-stream.",
}

advice "http:response:reads-both-forms" {
  harm = "outage",
  matters = "Every call fails with a server that answers in the other form.",
  mend = "Choose the parser by the Content-Type of each response.",
}

advice "http:stream:ends-after-response" {
  harm = "waste",
  matters = "Each call leaves a connection open, and a client that reads to the end hangs.",
  mend = "End the stream once the response is written.",
}

advice "http:stream:lost-request-reissued" {
  harm = "outage",
  matters = "A call is lost with its connection, since a modern server has no way to resume.",
  mend = "At 2026-07-28, send the request again under a new id, and make no GET.",
}

advice "http:stream:reads-any-spelling" {
  harm = "compatibility",
  matters = "Messages are lost, and calls hang, with a server or proxy that writes its events in this way.",
  mend = "Use a complete SSE parser: a leading byte-order mark, CR, LF and CRLF, comments, and several "
    .. "data lines.",
}

advice "http:stream:related-messages http:stream:related-notifications" {
  harm = "wrong-data",
  matters = "A message is put down to the wrong call, and may reach another client.",
  mend = "Send through the context of the request that a message belongs to, not through the latest "
    .. "open stream.",
}

advice "http:stream:unbuffered" {
  harm = "compatibility",
  matters = "Behind nginx, progress and other events are held back until the stream ends.",
  mend = "Add X-Accel-Buffering: no to each event stream.",
}

advice "session:close" {
  harm = "waste",
  matters = "The server keeps the session, and all that it holds, until that expires.",
  mend = "Send DELETE with the session id when the client is closed.",
}

advice "session:ended:404" {
  harm = "outage",
  matters = "Clients start a new session only on 404, so they stay broken after a restart or an expiry.",
  mend = "Answer a session id that you do not know with status 404, not 400.",
}

advice "session:ended:initializes-anew" {
  harm = "outage",
  matters = "After the server restarts or the session expires, every call fails until the user reconnects.",
  mend = "On 404 for a request with a session id, drop the id and initialize again.",
}

advice "session:id:missing-400" {
  harm = "diagnosis",
  matters = "A client that lost its session id gets a misleading answer.",
  mend = "Answer a request other than initialize that lacks the id with status 400.",
}

advice "session:id:sent-back" {
  harm = "outage",
  matters = "The server refuses the request, or serves it outside the session.",
  mend = "Store Mcp-Session-Id from the answer to initialize, and add it to every POST, GET and DELETE.",
}

advice "session:id:unguessable" {
  harm = "security",
  matters = "Whoever guesses a session id can read or act in another user's session.",
  mend = "Make session ids with a secure random generator, such as that of a version 4 UUID.",
}

advice "session:id:visible-ascii" {
  harm = "outage",
  matters = "HTTP libraries refuse or alter the id, so the session is lost.",
  mend = "Use a UUID, or hexadecimal or Base64url text.",
}

advice "session:ids" {
  harm = "compatibility",
  matters = "A client that repeats an id, as on a retry, has one call hang and may get the other's answer.",
  mend = "Refuse a request whose id is still under way in the session, or route answers by their "
    .. "connection.",
}

advice "session:version-header" {
  role = "client",
  harm = "compatibility",
  matters = "The server takes the request for one of another revision, or refuses it.",
  mend = "Once initialize is answered, send its protocolVersion as MCP-Protocol-Version on every POST, "
    .. "GET and DELETE.",
}

advice "session:version-header:absent-is-older" {
  harm = "compatibility",
  matters = "Clients of 2025-03-26, which send no such header, are refused.",
  mend = "Without the header, go by the session's version, or else by 2025-03-26.",
}

advice "session:version-header:invalid-400" {
  harm = "diagnosis",
  matters = "A client with a version that the server lacks is served under other rules, and not told.",
  mend = "Check MCP-Protocol-Version against your versions, and answer any other with status 400.",
}

advice "stdio:framing:reads-any-spelling" {
  harm = "outage",
  matters = "Messages are lost or the connection ends, depending on how the pipe cuts them and on what "
    .. "text they hold.",
  mend = "Gather bytes up to each line feed, split on nothing else, and only then decode and parse the "
    .. "line.",
}

advice "stdio:framing:survives-garbage" {
  harm = "outage",
  matters = "One stray line, such as a log message of the peer's, ends the connection.",
  mend = "Catch the error of parsing inside the read loop, and go on with the next line.",
}

advice "stdio:restart" {
  harm = "outage",
  matters = "After one crash of the server, every call fails until the user restarts the application.",
  mend = "When the process has exited, start it again for the next request.",
}

advice "stdio:shutdown:answers-before-exit" {
  harm = "compatibility",
  matters = "A script that pipes its requests in, and so closes the input, loses the last answers.",
  mend = "At the end of input, finish the requests that are under way and flush the output before "
    .. "exiting.",
}

advice "stdio:shutdown:closes-input-first" {
  harm = "waste",
  matters = "The server is killed before it can save its state, or is left running.",
  mend = "Close the server's input, wait for it to exit, then send SIGTERM, and in the end SIGKILL.",
}

advice "stdio:shutdown" {
  role = "server",
  harm = "waste",
  matters = "Hosts have to wait and then kill the server, and one that crashes leaves it running for good.",
  mend = "Exit at the end of standard input, and stop the timers and listeners that keep the process "
    .. "alive.",
}

advice "stdio:stderr" {
  harm = "outage",
  matters = "A server that logs makes calls fail, or blocks once the pipe is full.",
  mend = "Keep reading the server's standard error, or let it be inherited, and take nothing there for "
    .. "a failure.",
}

advice "stream:event-id stream:resume:own-stream-only" {
  harm = "wrong-data",
  matters = "A client that resumes a stream misses messages, or gets those of another.",
  mend = "Make each event id from its stream and a counter, and replay only the later events of that "
    .. "stream.",
}

advice "stream:get:accepts-events" {
  harm = "outage",
  matters = "Servers refuse the GET, so their notifications and requests never arrive.",
  mend = "Send Accept: text/event-stream with the GET.",
}

advice "stream:get:no-responses stream:get:unrelated-messages" {
  harm = "compatibility",
  matters = "A client that has no GET stream, or looks for it on the request's own, never gets the "
    .. "message.",
  mend = "Send a response, and all that belongs to its request, on the stream of that request's POST.",
}

advice "stream:get:stream-or-405" {
  harm = "compatibility",
  matters = "Clients report an error, or keep trying, where 405 would tell them that there is no stream.",
  mend = "Answer a GET to the endpoint with an event stream, or with status 405.",
}

advice "stream:messages" {
  harm = "wrong-data",
  matters = "The client acts on the same notification or request twice.",
  mend = "Pick one open stream for each message.",
}

advice "stream:post:carries-response" {
  harm = "outage",
  matters = "The caller never gets its answer.",
  mend = "Keep the request's stream open until its response is written, also when the handler fails.",
}

advice "stream:post:outlives-connection" {
  harm = "compatibility",
  matters = "A network fault cancels work that the client meant to come back for.",
  mend = "In a legacy session, stop work only for notifications/cancelled, and not when the connection "
    .. "closes.",
}

advice "stream:post:primed stream:post:retry-before-close" {
  harm = "compatibility",
  matters = "A client whose connection drops does not know where or when to resume, and so loses the call "
    .. "or comes back too soon.",
  mend = "Open each stream with an event that has an id and empty data, and send a retry field before "
    .. "closing one early.",
}

advice "stream:resume" {
  role = "client",
  harm = "outage",
  matters = "A long call is lost when the server or a proxy closes its connection.",
  mend = "Remember each stream's last event id. If it ends before the response, wait for the retry time "
    .. "and GET with Last-Event-ID.",
}

advice "stream:resume:waits-for-retry" {
  harm = "waste",
  matters = "The client comes back sooner than the server asked, which adds to its load.",
  mend = "Use the latest retry field as the delay before reconnecting.",
}
