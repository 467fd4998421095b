# Where the client of the Python SDK 2.x departs from the catalogue.
expected:
  - id: auth:discovery:issuer-must-match
    scenario: client/auth/issuer-mismatch/trailing-slash
    reason: issuers_match takes an issuer with a trailing slash for the one without.
  - id: auth:discovery:version-header
    reason: Its requests for metadata have no MCP-Protocol-Version.
  - id: elicitation:answer:client-validates
    reason: It does not check the application's answer against the form.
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
  - id: lifecycle:envelope:names-client
    transport: http
    reason: To get a challenge, its OAuth code sends a server/discover of its own, with no clientInfo.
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
