# Where the server of the TypeScript SDK 1.x departs from the catalogue.
expected:
  - id: cancellation:work:stops
    reason: It overlooks the cancellation of a request whose id is 0.
  - id: completion:request:standard-errors
    reason: Missing parameters draw -32603.
  - id: http:stream:ends-after-response
    scenario: server/streams/polling
    transport: http
    reason: A resumed stream stays open once it has replayed the response.
  - id: jsonrpc:batch:received
    transport: stdio
    reason: It agrees to 2025-03-26, but does not answer a batch on stdio.
  - id: jsonrpc:batch:refused-since-removed
    transport: http
    reason: It serves a batch in a session of a revision that removed them.
  - id: jsonrpc:malformed:refused
    transport: stdio
    reason: A line that is not a valid message, such as a request with a null id, draws no error.
  - id: jsonrpc:malformed:refused
    transport: http
    reason: An empty array gets 202.
  - id: jsonrpc:response:echoes-large-id
    transport: stdio
    reason: A request whose integer id is beyond 2^53 is dropped without a reply.
  - id: legacy-tasks:augment:only-if-declared
    reason: It repeats the task parameter on its tasks/get and tasks/result requests.
  - id: legacy-tasks:poll:answered-as-json
    reason: The transport answers every request with an event stream, polls included.
  - id: legacy-tasks:related:parameter-wins
    reason: The answer to a tasks/get that has a related-task tag is queued for the tagged task and never sent.
  - id: legacy-tasks:tools:refuses-plain
    reason: McpServer turns its own -32601 for a plain call of a task-only tool into a result with isError.
  - id: legacy-tasks:tools:refuses-task
    reason: A task for a tool that allows none runs the tool, and then gets -32602.
  - id: logging:level:unknown-32602
    reason: An unknown level draws -32603.
  - id: pagination:cursor:invalid-32602
    reason: It overlooks the cursor and gives the whole list.
  - id: resources:read:missing-32002
    reason: It uses -32602 for a missing resource, also in revisions that ask for -32002.
  - id: schema:dialect:recommended
    reason: It lists the schemas that it makes from Zod as draft 7.
  - id: session:ids:overlap-kept-apart
    reason: A second request with the same id takes over the stream, and the first is never answered.
  - id: tools:call:unknown-is-protocol-error
    reason: It reports an unknown tool in a result with isError.
