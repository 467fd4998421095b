# Where mcp-remote departs from the catalogue, at 2026-07-28 and 2025-11-25.
expected:
  - id: gateway:numbers:exact
    reason: Each message goes through JSON.parse, which rounds integers beyond 2^53.
  - id: http:params:mirrored
    reason: It sends on the SDK's transport, and only the SDK's callTool makes Mcp-Param headers.
  - id: jsonrpc:method:unknown-32601
    reason: The upstream's error comes with status 404, and is wrapped in a -32001 of its own.
  - id: jsonrpc:code:avoids-legacy-range
    scenario: server/lifecycle/unknown-method
    reason: That -32001.
  - id: stdio:shutdown:answers-before-exit
    reason: It exits when its input ends, and does not wait for the upstream's answers.
