# Where the server of the Rust SDK departs from the catalogue.
expected:
  - id: completion:request:standard-errors
    reason: A known method whose params do not fit its type gets -32601.
  - id: elicitation:answer:server-validates
    scenario: server/input/wrong-answer/elicitation
    reason: It leaves checking a form's answer to the tool, and the fixtures do not miss a required field.
  - id: http:origin:validated
    transport: http
    reason: It does not look at Origin unless the application sets allowed_origins or calls enforce_origin_validation.
  - id: jsonrpc:batch:received
    reason: It agrees to 2025-03-26, but does not read a batch.
  - id: jsonrpc:malformed:refused
    transport: stdio
    reason: A line that is not JSON draws no error.
  - id: lifecycle:envelope:names-server
    reason: It adds serverInfo only to the results of server/discover and subscriptions/listen.
  - id: logging:level:unknown-32602
    reason: A level that does not exist is overlooked in _meta, and gets -32601 in logging/setLevel.
  - id: session:ids:overlap-kept-apart
    transport: http
    reason: After a second request with the same id, the first is never answered.
  - id: stream:event-id:unique
    transport: http
    reason: The stream of initialize and the GET stream both begin with the event id 0.
  - id: stream:get:second-works
    reason: A GET stream that was opened beside another stays silent after that one has closed.
  - id: tasks:errors:unknown-poll-32602
    reason: A known method whose params do not fit its type, such as tasks/get with no taskId, gets -32601.
  - id: tasks:state:failure-explained
    reason: A task that failed has no statusMessage.
