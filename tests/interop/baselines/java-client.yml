# Where the client of the Java SDK departs from the catalogue.
expected:
  - id: cancellation:signal:notice-in-session
    transport: http
    reason: The legacy client never sends notifications/cancelled.
  - id: cancellation:timeout:cancels
    reason: The legacy client never sends notifications/cancelled.
  - id: cancellation:work:client-stops
    reason: The legacy client overlooks notifications/cancelled.
  - id: elicitation:answer:client-validates
    reason: The handler's answer is sent without being checked against the form.
  - id: elicitation:mode:undeclared-32602
    reason: An elicitation in a mode that was not declared gets -32603.
  - id: http-sse:endpoint:posts-there
    revision: "2024-11-05"
    transport: http
    reason: It refuses an endpoint that begins with ./ as a path traversal.
  - id: http:params:safe-integers
    transport: http
    reason: It mirrors an integer beyond 2^53 - 1 in a header.
  - id: http:stream:reads-any-spelling
    transport: http
    reason: Its SSE parser does not take a leading byte order mark.
  - id: input:answer:reaches-server
    scenario: client/input/full
    reason: A stopReason of the provider's own goes out as "unknown".
  - id: jsonrpc:batch:received
    reason: It agrees to 2025-03-26, but does not read a batch.
  - id: jsonrpc:request:fails-when-lost
    reason: The legacy client leaves a call pending until its timeout when the stream or the process has ended.
  - id: lifecycle:era:modern-only-probes
    transport: stdio
    reason: The modern client does not probe, so a legacy server serves it unawares.
  - id: message:members:reach-application
    scenario: client/variety/notifications
    reason: A log message's data is a String in its types, so an object arrives as Java's text for a map.
  - id: message:members:reads-any-form
    reason: It cannot read a total beyond 32 bits, or a sampling message whose content is a list.
  - id: pagination:pages:bounded
    reason: The legacy client follows cursors that go round in a circle without end.
  - id: sampling:messages:validated
    reason: The SDK hands the request to the application's handler unchecked.
  - id: sampling:tools:declared
    reason: A sampling request with tools reaches the handler although sampling.tools was not declared.
  - id: session:version-header:as-agreed
    transport: http
    reason: The legacy client's GET and DELETE name its newest version, and not the one that was agreed.
  - id: stdio:framing:survives-garbage
    transport: stdio
    reason: The legacy client stops reading after a line that is not a message.
  - id: stdio:restart:after-exit
    transport: stdio
    reason: Once its server has exited, every call fails.
  - id: stdio:shutdown:closes-input-first
    transport: stdio
    reason: The legacy client waits 100 ms with the input open, and then signals its server.
  - id: stream:resume:reconnects
    transport: http
    reason: It does not resume a stream that the server ended before the response.
  - id: subscriptions:listen:client:graceful-close
    transport: stdio
    reason: It overlooks a server's notifications/cancelled for a subscription.
  - id: tools:result:validated
    reason: The modern client does not check structured content against the tool's outputSchema.
flaky:
  - id: session:ended:initializes-anew
    reason: A 404 for the GET stream during the handshake races with it, so that connecting fails or two sessions are begun.
  - id: session:id:sent-back
    reason: A 404 for the GET stream during the handshake races with it, so that connecting fails or two sessions are begun.
