# Where the server of the Go SDK departs from the catalogue.
expected:
  - id: auth:metadata:at-base-url
    transport: http
    reason: Not the SDK's doing. The fixture is not its own authorization server, which 2025-03-26 expects.
  - id: cancellation:work:disconnect-cancels
    transport: http
    reason: A closed stream does not cancel its request unless PropagateRequestCancellation is set.
  - id: cancellation:work:stops
    reason: It answers a cancelled request in a legacy session, and on modern HTTP the work goes on unless PropagateRequestCancellation is set.
  - id: elicitation:answer:server-validates
    scenario: server/input/wrong-answer/elicitation
    reason: It leaves checking a form's answer to the tool, and the fixtures do not miss a required field.
  - id: http:headers:invalid-characters
    transport: http
    reason: An Mcp-Name header with a raw non-ASCII byte is compared with the body and let through.
  - id: http:legacy-traffic:turned-away
    transport: http
    reason: It refuses a modern POST that has Last-Event-ID, which it should overlook.
  - id: http:origin:validated
    transport: http
    reason: It does not look at Origin unless the application wraps it in http.CrossOriginProtection.
  - id: jsonrpc:malformed:refused
    transport: stdio
    reason: A request with a null id draws no error.
  - id: jsonrpc:method:unknown-32601
    transport: http
    reason: In a legacy session an unknown method gets HTTP 400 with plain text, and no -32601.
  - id: jsonrpc:request:answered
    transport: http
    reason: In a legacy session an unknown method gets HTTP 400 with plain text, and no response.
  - id: jsonrpc:request:answered
    transport: stdio
    reason: A line that it cannot take, such as a batch or one with white space at its end, makes it exit with requests unanswered.
  - id: lifecycle:era:nothing-modern
    reason: Its results have ttlMs and cacheScope in a legacy session too.
  - id: lifecycle:version:unsupported-32022
    transport: http
    reason: An unknown version that sorts before 2026-07-28 gets HTTP 400 with plain text, and no -32022.
  - id: logging:level:unknown-32602
    reason: It accepts a log level that does not exist.
  - id: mrtr:responses:validated
    reason: An answer without a valid action reaches the tool.
  - id: resources:read:missing-32002
    reason: It uses -32602 for a missing resource, also in revisions that ask for -32002.
  - id: schema:composition:bounded
    transport: stdio
    reason: Its validator has no bound on work.
  - id: session:id:missing-400
    transport: http
    reason: A request without a session id begins a session, and gets an error with status 200.
  - id: stdio:framing:reads-any-spelling
    transport: stdio
    reason: White space after a message makes it exit.
  - id: stdio:framing:survives-garbage
    transport: stdio
    reason: A line that is not a message makes it exit.
  - id: stream:event-id:unique
    scenario: server/streams
    transport: http
    reason: A new GET with no Last-Event-ID is sent the events of the earlier one again.
  - id: tools:call:malformed-is-protocol-error
    reason: Arguments that are no object get a result with isError, and no error of the protocol.
flaky:
  - id: stdio:shutdown:answers-before-exit
    reason: When its input ends it exits without answering what it has read.
  - id: subscriptions:listen:server:acknowledges-first
    reason: A change that is announced while a subscription is being opened can come before its acknowledgment, and untagged.
  - id: subscriptions:listen:server:honours-filter
    reason: A change that is announced while a subscription is being opened can come before its acknowledgment, and untagged.
  - id: subscriptions:listen:server:tags-notifications
    reason: A change that is announced while a subscription is being opened can come before its acknowledgment, and untagged.
