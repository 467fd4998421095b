# Where FastMCP's client departs from the catalogue.
expected:
  - id: auth:challenge:understood
    reason: Its pattern for WWW-Authenticate misses another case and spaces, and takes a quoted decoy or a name that ends in scope.
  - id: auth:pkce:support-verified
    reason: It goes on to authorize when the metadata has no code_challenge_methods_supported.
  - id: auth:scope:falls-back
    reason: When neither the challenge nor the resource names scopes, it asks for all that the issuer lists.
  - id: auth:scope:least-privilege
    reason: When neither the challenge nor the resource names scopes, it asks for all that the issuer lists.
  - id: http:params:relists-on-mismatch
    reason: It does not list the tools again after -32020, as the SDK's own client does.
  - id: http:params:safe-integers
    reason: It mirrors an integer beyond 2^53 in an Mcp-Param header.
  - id: http:stream:lost-request-reissued
    reason: At 2026-07-28 it still tries to resume a cut stream whose events had ids, with a GET and Last-Event-ID.
  - id: http:stream:reads-any-spelling
    scenario: client/http/stream-spellings/bom
    reason: It loses the first event of a stream that begins with a byte-order mark.
  - id: jsonrpc:batch:received
    reason: It accepts 2025-03-26, but cannot parse a batch.
  - id: jsonrpc:direction:no-client-responses
    reason: At 2026-07-28 it answers a request from the server with -32601, instead of sending nothing.
  - id: jsonrpc:result:unknown-type-invalid
    reason: It takes a result with an unknown resultType for a complete one.
  - id: lifecycle:discover:no-fallback-on-modern-error
    reason: It falls back to initialize after -32020 or -32021, which only a modern server sends.
  - id: lifecycle:era:modern-only-probes
    reason: When pinned to 2026-07-28 it sends no server/discover first.
  - id: lifecycle:era:no-removed-methods
    scenario: client/eras/removed
    reason: Told to ping, it does so at 2026-07-28 too.
  - id: lifecycle:era:no-sessions
    scenario: client/http/lost-stream
    reason: Its attempt to resume a cut stream is a GET.
  - id: lifecycle:era:restarts-after-fatal-probe
    reason: It does not start a stdio server again that exits on server/discover.
  - id: roots:list:unsupported-32601
    reason: Without a roots callback it answers -32600.
  - id: sampling:tools:declared
    reason: It hands a request with tools to the application though sampling.tools is not declared.
  - id: sampling:tools:unbalanced-32602
    reason: It does not look for missing or mixed tool results.
  - id: schema:composition:bounded
    reason: The jsonschema package has no bound, so a costly outputSchema blocks the event loop.
  - id: schema:dialect:unsupported-is-error
    reason: The jsonschema package falls back to 2020-12 for a dialect that it does not know.
  - id: session:ended:initializes-anew
    reason: After a 404 for its session it fails each call, and leaves a new initialize to the application.
  - id: stdio:restart:after-exit
    reason: It does not restart a stdio server that has exited.
  - id: tasks:handle:misplaced-is-invalid
    reason: It takes a result with the resultType task for a complete one, if the method is not tools/call.
  - id: tasks:input:answered-by-update
    reason: In a task it answers only elicitation, though it declares sampling and roots.
  - id: tasks:limits:cancel-reaches-task
    reason: Cancelling a call ends its polling, and leaves the task running.
  - id: tasks:limits:inputs-bounded
    reason: It answers the input requests of a task without a bound.
  - id: tasks:polling:respects-interval
    reason: It takes pollIntervalMs as the longest wait, and begins at 20 ms.
