# Where npm's mcp-proxy departs from the catalogue, at 2026-07-28 and 2025-11-25.
expected:
  - id: gateway:cache:private-not-shared
    reason: All callers share one SDK client, whose cache has one partition for private results.
  - id: gateway:capability:carried
    reason: It declares what its upstream does, but has no handlers for tasks, and relays no logs to or from a modern peer.
  - id: gateway:clients:own-notifications
    reason: A legacy upstream's log messages go to every session.
  - id: gateway:headers:mismatch-refused
    reason: It does not compare Mcp-Param headers with the arguments.
  - id: http:params:validated
    reason: It does not compare Mcp-Param headers with the arguments.
  - id: gateway:members:unknown-kept
    reason: The SDK's schemas drop unknown members of tools and of content blocks.
  - id: gateway:numbers:exact
    reason: Each message goes through JSON.parse, which rounds integers beyond 2^53.
  - id: gateway:stream:end-relayed
    reason: When the upstream ends the subscription it logs that, and leaves its clients' subscriptions open.
  - id: http:origin:validated
    reason: Origin only decides the CORS headers, and any is allowed by default.
  - id: jsonrpc:malformed:standard-code
    reason: A modern body that is no request is taken for legacy traffic without a session, and gets -32000.
  - id: jsonrpc:code:avoids-legacy-range
    scenario: server/jsonrpc/malformed
    reason: That -32000.
