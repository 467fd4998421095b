# Where PyPI's mcp-proxy departs from the catalogue, at 2026-07-28 and 2025-11-25.
expected:
  - id: gateway:cancellation:relayed
    reason: Its handler is cancelled, and the SDK's session sends no notification for that.
  - id: gateway:capability:carried
    reason: It relays no log messages, and declares completions whether or not the upstream has them.
  - id: completion:request:standard-errors
    reason: It declares completions, and passes on the -32601 of an upstream that has none.
  - id: gateway:error:unchanged
    reason: Each exception in a tool call becomes a result with isError.
  - id: gateway:members:unknown-kept
    reason: It makes a new request from the name and the arguments.
  - id: gateway:meta:unchanged
    reason: Only a tool call's _meta is passed upstream.
  - id: gateway:progress:relayed
    reason: It answers with JSON, so a request has no stream for its progress.
  - id: http:origin:validated
    reason: It does not turn on the SDK's protection against DNS rebinding.
  - id: jsonrpc:method:unknown-32601
    reason: The SDK answers an unknown method with -32602.
  - id: jsonrpc:response:echoes-id
    reason: The SDK's HTTP errors have the id "server-error".
