# Where the server of mcp-go departs from the catalogue.
expected:
  - id: cancellation:work:no-further-messages
    transport: stdio
    reason: It stops the work, but still answers a cancelled request.
  - id: cancellation:work:stops
    reason: It stops the work, but still answers a cancelled request.
  - id: completion:request:standard-errors
    reason: Every error of a completion provider gets -32603.
  - id: elicitation:answer:server-validates
    scenario: server/input/wrong-answer/elicitation
    reason: It leaves checking a form's answer to the tool, and the fixtures do not miss a required field.
  - id: http:headers:invalid-characters
    transport: http
    reason: An Mcp-Name or Mcp-Param header with a raw non-ASCII byte is compared with the body and let through.
  - id: http:headers:routing-mismatch-32020
    transport: http
    reason: Of two Mcp-Name headers it checks only the first.
  - id: http:headers:version-mismatch-32020
    transport: http
    reason: Of two version headers it checks only the first.
  - id: http:legacy-traffic:turned-away
    transport: http
    reason: It refuses a modern POST that has Last-Event-ID, which it should overlook.
  - id: http:origin:validated
    transport: http
    reason: It does not look at Origin.
  - id: http:params:validated
    transport: http
    reason: Of two Mcp-Param headers of one name it checks only the first.
  - id: http:stream:unbuffered
    transport: http
    reason: Its streams have no X-Accel-Buffering.
  - id: jsonrpc:batch:received
    reason: It agrees to 2025-03-26, but does not read a batch.
  - id: legacy-tasks:state:errors-fail
    reason: A task whose result has isError is completed, and not failed.
  - id: legacy-tasks:tools:refuses-task
    reason: A tool that allows no task is run plainly when one is asked for.
  - id: lifecycle:version:unsupported-32022
    transport: stdio
    reason: On stdio some unknown versions are taken for legacy ones, and get -32601.
  - id: logging:level:unknown-32602
    reason: It accepts a log level that does not exist.
  - id: mrtr:responses:validated
    reason: An answer of null reaches the tool as one with an empty action.
  - id: sampling:messages:validated
    reason: A malformed sample reaches the tool.
  - id: schema:composition:bounded
    transport: stdio
    reason: Its validator has no bound on work.
  - id: schema:dialect:unsupported-is-error
    reason: A tool whose schema has an unknown dialect is run with its arguments unchecked.
  - id: schema:reference:unresolved-rejected
    reason: A tool whose schema has a reference that cannot be resolved is run with its arguments unchecked.
  - id: session:ended:404
    transport: http
    reason: A response with an empty result gets 202 before its session is looked at.
  - id: session:id:missing-400
    transport: http
    reason: A response with an empty result gets 202 before its session is looked at.
  - id: shape:server:tasks
    reason: A task that was asked for without a ttl has none, where it has to be null.
  - id: stream:post:outlives-connection
    transport: http
    reason: In a legacy session a closed connection cancels its request.
  - id: stream:post:primed
    transport: http
    reason: Its streams do not begin with an event that has only an id.
  - id: subscriptions:listen:server:silent-after-abort
    scenario: server/subscriptions/abort
    transport: stdio
    reason: It answers a listen that the client has cancelled.
  - id: subscriptions:listen:server:tags-notifications
    transport: stdio
    reason: On stdio a change is announced without the id of its subscription.
  - id: tasks:discover:declares-extension
    reason: At 2026-07-28 it advertises the tasks of 2025-11-25, and not the extension.
  - id: tasks:discover:no-legacy-capability
    reason: At 2026-07-28 it advertises the tasks of 2025-11-25, and not the extension.
  - id: tools:call:malformed-is-protocol-error
    reason: Arguments that are no object get a result with isError, and no error of the protocol.
flaky:
  - id: http:notification:202-or-error-status
    reason: A notification gets status 200 if a broadcast reaches its session while it is handled.
  - id: legacy-tasks:poll:answered-as-json
    reason: Once a session has had a notification, a poll can be answered with a stream.
  - id: logging:message:on-own-stream
    reason: On stdio notifications wait in a queue that responses overtake.
  - id: logging:message:only-when-asked
    reason: On stdio notifications wait in a queue that responses overtake.
  - id: progress:report:stops-at-response
    reason: On stdio notifications wait in a queue that responses overtake.
  - id: subscriptions:changes:prompts-announced
    reason: In a legacy session a notification can be lost while other requests are under way.
  - id: subscriptions:changes:resources-announced
    reason: In a legacy session a notification can be lost while other requests are under way.
  - id: subscriptions:changes:tools-announced
    reason: In a legacy session a notification can be lost while other requests are under way.
  - id: subscriptions:listen:server:acknowledges-first
    reason: On stdio notifications wait in a queue that responses overtake.
  - id: subscriptions:resources:updates-delivered
    reason: In a legacy session a notification can be lost while other requests are under way.
