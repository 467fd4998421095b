# Where FastMCP's server departs from the catalogue.
expected:
  - id: auth:metadata:at-base-url
    transport: http
    reason: Not the SDK's doing. The fixture is not its own authorization server, which 2025-03-26 expects.
  - id: auth:resource:accepts-upper-case
    transport: http
    reason: JWTVerifier compares the audience letter for letter.
  - id: cancellation:notice:invalid-is-ignored
    scenario: server/cancellation/slow
    reason: It takes the id "0" for 0 (coerce_request_id), so a cancellation of the one stops a request with the other.
  - id: cancellation:work:stops
    transport: http
    reason: The legacy transport answers a cancelled request with -32800.
  - id: completion:request:standard-errors
    reason: It gives an empty completion for an unknown prompt, without asking the handler.
  - id: elicitation:answer:server-validates
    scenario: server/input/wrong-answer/elicitation
    reason: The answer to a form that is given as a JSON schema reaches the tool unchecked.
  - id: elicitation:request:declared-mode
    scenario: server/tasks/undeclared-input
    reason: A task's input requests go out unchecked, and the tool has no request at hand whose capabilities it could test.
  - id: elicitation:required:error-32042
    reason: It turns a tool's UrlElicitationRequiredError into a result with isError.
  - id: http:accept:reads-any-spelling
    transport: http
    reason: It reads only the first of two Accept lines, and answers 406.
  - id: http:headers:invalid-characters
    transport: http
    reason: It takes control characters and Latin-1 bytes in an Mcp-Param header if they equal the argument.
  - id: http:headers:version-mismatch-32020
    transport: http
    scenario: server/http/version-mismatch/legacy-header
    reason: A modern request with a legacy version header goes to the legacy transport, which misses a session id.
  - id: http:host:validated
    transport: http
    reason: host_origin_protection is off by default.
  - id: http:media-type:any-case
    transport: http
    reason: The legacy transport answers 415 to Application/JSON.
  - id: http:origin:validated
    transport: http
    reason: host_origin_protection is off by default, so any Origin is served.
  - id: http:stream:ends-after-response
    scenario: server/streams/polling
    transport: http
    reason: A resumed stream stays open once it has replayed the response.
  - id: jsonrpc:batch:received
    reason: It agrees to 2025-03-26, but refuses a batch.
  - id: jsonrpc:code:avoids-legacy-range
    transport: stdio
    reason: When its input ends, it answers open requests with -32000.
  - id: jsonrpc:id:type-matters
    reason: It keys requests by an id of digits whatever its type, so the first can no longer be cancelled.
  - id: jsonrpc:malformed:refused
    transport: stdio
    reason: On stdio it answers nothing to a line that is JSON but no object.
  - id: mrtr:result:declared-inputs-only
    scenario: server/tasks/undeclared-input
    reason: A task's input requests go out unchecked, and the tool has no request at hand whose capabilities it could test.
  - id: pagination:cursor:invalid-32602
    reason: It overlooks the cursor and gives the whole list.
  - id: resources:read:missing-32002
    reason: A legacy client too gets -32602 for a missing resource.
  - id: schema:definition:preserved
    reason: dereference_schemas is on by default, which inlines each $ref and drops $defs.
  - id: session:ids:overlap-kept-apart
    transport: http
    reason: A second request with the same id takes over the stream, and the first is never answered.
  - id: tools:call:unknown-is-protocol-error
    reason: It reports an unknown tool in a result with isError.
flaky:
  - id: stdio:shutdown:answers-before-exit
    transport: stdio
    reason: Requests that are still under way when its input ends are cancelled, and may get no response.
