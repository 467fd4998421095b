# Where the server of the Java SDK departs from the catalogue.
expected:
  - id: cancellation:work:stops
    transport: http
    reason: The legacy server overlooks notifications/cancelled.
  - id: completion:request:standard-errors
    transport: http
    reason: In a legacy session, params that do not fit their type end the stream with no response.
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
  - id: jsonrpc:malformed:refused
    transport: http
    reason: The legacy server serves a request whose jsonrpc is 1.0.
  - id: jsonrpc:malformed:standard-code
    transport: http
    reason: The legacy server gives -32601 for a method that is a number.
  - id: logging:level:unknown-32602
    transport: http
    reason: It accepts a log level that does not exist.
  - id: message:members:wrong-type-answered
    transport: http
    reason: In a legacy session, params that do not fit their type end the stream with no response.
  - id: mrtr:responses:validated
    transport: http
    reason: An answer without a valid action reaches the tool.
  - id: pagination:cursor:invalid-32602
    transport: http
    reason: It overlooks the cursor and gives the whole list.
  - id: sampling:messages:validated
    transport: http
    reason: A malformed sample reaches the tool.
  - id: session:version-header:invalid-400
    transport: http
    reason: The legacy servlet does not look at MCP-Protocol-Version.
  - id: stream:event-id:unique
    transport: http
    reason: Every event of a session has the session's id as its own.
  - id: stream:post:primed
    transport: http
    reason: Its streams do not begin with an event that has only an id.
  - id: tools:call:malformed-is-protocol-error
    transport: http
    reason: In a legacy session, params that do not fit their type end the stream with no response.
