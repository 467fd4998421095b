# Where the server of the Python SDK 1.x departs from the catalogue.
expected:
  - id: auth:challenge:names-scope
    transport: http
    reason: Its challenges never have a scope.
  - id: auth:metadata:at-base-url
    transport: http
    reason: Not the SDK's doing. The fixture is not its own authorization server, which 2025-03-26 expects.
  - id: auth:scope:insufficient-403
    transport: http
    reason: Its challenges never have a scope.
  - id: cancellation:work:stops
    reason: It answers a cancelled request with the error 0.
  - id: elicitation:answer:server-validates
    scenario: server/input/wrong-answer/elicitation
    reason: The answer to a form that is given as a JSON schema reaches the tool unchecked.
  - id: elicitation:request:declared-mode
    scenario: server/input/undeclared
    reason: check_client_capability does not look at the modes, so an elicitation goes out in one that the client left out.
  - id: http:accept:reads-any-spelling
    reason: It reads only the first of two Accept headers.
  - id: http:media-type:any-case
    reason: It compares the Content-Type with application/json in lower case only.
  - id: http:stream:ends-after-response
    scenario: server/streams/polling
    transport: http
    reason: A resumed stream stays open once it has replayed the response.
  - id: jsonrpc:batch:received
    reason: It agrees to 2025-03-26, but refuses a batch on HTTP and ignores one on stdio.
  - id: jsonrpc:malformed:refused
    reason: A request with a null id is taken for a notification.
  - id: jsonrpc:method:unknown-32601
    reason: An unknown method gets -32602.
  - id: jsonrpc:request:answered
    scenario: server/legacy-tasks/cancel
    transport: stdio
    reason: Of several tasks/result requests that wait for one task, only the latest is woken.
  - id: jsonrpc:response:echoes-id
    scenario:
      - server/batches
      - server/jsonrpc/ids-in-refusals
      - server/jsonrpc/malformed
      - server/sessions/ended
      - server/sessions/missing-id
      - server/sessions/version-header
      - server/variety/handshake
      - server/variety/requests
    transport: http
    reason: The transport's errors have the id "server-error", which is neither the request's nor null.
  - id: legacy-tasks:errors:unknown-32602
    reason: tasks/list ignores its cursor, so an unknown one gets a result.
  - id: legacy-tasks:input:server:fetched-with-result
    reason: create_message_as_task only polls while the task waits for input.
  - id: legacy-tasks:poll:answered-as-json
    reason: The transport answers every request with an event stream, polls included.
  - id: legacy-tasks:result:served-when-ended
    scenario: server/legacy-tasks/cancel
    transport: stdio
    reason: Of several tasks/result requests that wait for one task, only the latest is woken.
  - id: legacy-tasks:state:errors-fail
    reason: run_task completes a task whose result has isError.
  - id: legacy-tasks:state:members
    scenario: server/explore
    reason: A task that was asked for without a ttl has none, where null is due.
  - id: legacy-tasks:tools:refuses-plain
    reason: The -32601 of validate_task_mode is turned into a result with isError.
  - id: legacy-tasks:tools:refuses-task
    reason: The -32601 of validate_task_mode is turned into a result with isError.
  - id: pagination:cursor:invalid-32602
    reason: It overlooks the cursor and gives the whole list.
  - id: progress:report:known-token
    scenario: server/streams/replay
    transport: http
    reason: All sessions share one event store, which is not told whose Last-Event-ID it is given.
  - id: prompts:get:standard-errors
    reason: An unknown prompt draws the error 0.
  - id: resources:read:failure-32603
    reason: A failing handler draws the error 0.
  - id: resources:read:missing-32002
    reason: A missing resource draws the error 0.
  - id: session:ids:overlap-kept-apart
    reason: A second request with the same id takes over the stream, and the first is never answered.
  - id: shape:server:tasks
    scenario: server/explore
    reason: A task that was asked for without a ttl has none, where null is due.
  - id: stdio:shutdown:answers-before-exit
    reason: Calls that are still under way when the input ends get no response.
  - id: stream:resume:own-session-only
    transport: http
    reason: All sessions share one event store, which is not told whose Last-Event-ID it is given.
  - id: tools:call:unknown-is-protocol-error
    reason: It reports an unknown tool in a result with isError.
flaky:
  - id: jsonrpc:request:answered
    scenario: server/legacy-tasks
    transport: http
    reason: The task support that all sessions share can be stopped by another scenario's session, and its tasks then never end.
  - id: legacy-tasks:result:served-when-ended
    scenario: server/legacy-tasks
    transport: http
    reason: The task support that all sessions share can be stopped by another scenario's session, and its tasks then never end.
  - id: stream:post:carries-response
    scenario: server/legacy-tasks
    transport: http
    reason: The task support that all sessions share can be stopped by another scenario's session, and its tasks then never end.
  - id: jsonrpc:request:answered
    scenario: server/legacy-tasks/lifecycle
    reason: When the work of a cancelled task ends, run_task raises, which takes the other tasks or the process down.
  - id: cancellation:race:survived
    scenario: server/cancellation/race/at-once
    transport: http
    reason: A cancellation that races the response can end the session or a later stream.
  - id: jsonrpc:request:answered
    scenario: server/cancellation/race/at-once
    transport: http
    reason: A cancellation that races the response can end the session or a later stream.
  - id: jsonrpc:response:echoes-id
    scenario: server/cancellation/race/at-once
    transport: http
    reason: A cancellation that races the response can end the session or a later stream.
  - id: stream:post:carries-response
    scenario: server/cancellation/race/at-once
    transport: http
    reason: A cancellation that races the response can end the session or a later stream.
  - id: progress:report:known-token
    scenario: [server/streams/polling, server/streams/replay]
    transport: http
    reason: The event store is told a request's id but not its session, so a resumed stream can get another session's events.
