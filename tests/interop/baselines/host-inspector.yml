# Where the MCP Inspector's CLI departs from the catalogue.
expected:
  - id: http:stream:reads-any-spelling
    scenario: client/http/stream-spellings/cr-at-end
    reason: An event completed by a CR that is the stream's last byte is never dispatched.
  - id: jsonrpc:request:fails-when-lost
    transport: http
    reason: When a stream that cannot be resumed ends early, the call stays pending.
  - id: jsonrpc:response:client:echoes-large-id
    reason: A server's request with an id beyond 2^53 is dropped without a reply.
  - id: jsonrpc:result:unknown-type-invalid
    reason: It prints a tool's result whatever its resultType, and exits with 0.
  - id: lifecycle:discover:no-fallback-on-modern-error
    reason: It falls back to initialize after -32020 or -32021, which only a modern server sends.
  - id: lifecycle:era:restarts-after-fatal-probe
    reason: It reports that the probe failed, and does not start the server again.
  - id: schema:composition:bounded
    reason: Its validator has no bound on work, so a small schema of nested allOf blocks the process.
  - id: schema:dialect:unsupported-is-error
    reason: validateToolOutput accepts any result if the schema cannot be compiled.
  - id: schema:reference:unresolved-rejected
    reason: validateToolOutput accepts any result if the schema cannot be compiled.
  - id: session:ended:initializes-anew
    scenario: client/sessions/forgotten/on-get
    reason: After a 404 for its GET it goes on using the session, and fails at the next request.
