# Where the server of the Java SDK departs from the catalogue.
expected:
  - id: cancellation:work:disconnect-cancels
    scenario: server/cancellation/slow
    transport: http
    reason: A servlet learns of a closed connection only when it writes, so a call that reports no progress runs on.
  - id: cancellation:work:stops
    reason: The legacy server overlooks notifications/cancelled.
  - id: completion:request:standard-errors
    reason: In a legacy session, params that do not fit their type get -32603 on stdio, and on HTTP end the stream with no response.
  - id: completion:request:validated
    transport: http
    reason: In a legacy session, params that do not fit their type end the stream with no response.
  - id: http:accept:reads-any-spelling
    transport: http
    reason: The legacy servlet reads only the first of two Accept headers.
  - id: http:host:validated
    transport: http
    reason: It does not look at Host unless the application gives it a validator.
  - id: http:origin:validated
    transport: http
    reason: The legacy servlets do not look at Origin unless the application gives them a validator.
  - id: jsonrpc:batch:received
    reason: It agrees to 2025-03-26, but does not read a batch.
  - id: jsonrpc:malformed:not-served
    transport: http
    reason: It serves a request whose jsonrpc is not 2.0.
  - id: jsonrpc:malformed:refused
    transport: http
    reason: The legacy server serves a request whose jsonrpc is 1.0.
  - id: jsonrpc:malformed:refused
    transport: stdio
    reason: On stdio the legacy server stops reading after a line that it cannot take, such as a batch or a request with a null id.
  - id: jsonrpc:malformed:standard-code
    reason: It gives -32601 for a method that is a number.
  - id: jsonrpc:request:answered
    transport: stdio
    reason: On stdio the legacy server stops reading after a line that it cannot take, such as a batch or a request with a null id.
  - id: logging:level:unknown-32602
    reason: It accepts a log level that does not exist.
  - id: message:members:wrong-type-answered
    transport: http
    reason: In a legacy session, params that do not fit their type end the stream with no response.
  - id: mrtr:responses:validated
    reason: An answer without a valid action reaches the tool.
  - id: pagination:cursor:invalid-32602
    reason: It overlooks the cursor and gives the whole list.
  - id: ping:request:empty-result
    transport: stdio
    reason: On stdio the legacy server stops reading after a line that it cannot take, such as a batch or a request with a null id.
  - id: sampling:messages:validated
    reason: A malformed sample reaches the tool.
  - id: schema:composition:bounded
    transport: stdio
    reason: Its validator has no bound on work.
  - id: session:version-header:invalid-400
    transport: http
    reason: The legacy servlet does not look at MCP-Protocol-Version.
  - id: stdio:framing:survives-garbage
    transport: stdio
    reason: On stdio the legacy server stops reading after a line that it cannot take, such as a batch or a request with a null id.
  - id: stream:event-id:unique
    transport: http
    reason: Every event of a session has the session's id as its own.
  - id: stream:post:primed
    transport: http
    reason: Its streams do not begin with an event that has only an id.
  - id: tools:call:malformed-is-protocol-error
    transport: http
    reason: In a legacy session, params that do not fit their type end the stream with no response.
flaky:
  - id: jsonrpc:request:answered
    transport: http
    reason: The legacy servlet now and then closes its stream without the response, and always if the params do not fit their type.
  - id: prompts:get:validates-arguments
    transport: http
    reason: The legacy servlet now and then closes its stream without the response, and always if the params do not fit their type.
  - id: resources:read:failure-32603
    transport: http
    reason: The legacy servlet now and then closes its stream without the response, and always if the params do not fit their type.
  - id: stdio:shutdown:answers-before-exit
    reason: When its input ends it exits without answering what it has read.
  - id: stream:post:carries-response
    reason: The legacy servlet now and then closes its stream without the response, and always if the params do not fit their type.
