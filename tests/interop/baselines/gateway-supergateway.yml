# Where supergateway, from stdio to Streamable HTTP, departs from the catalogue, at 2026-07-28 and 2025-11-25.
expected:
  - id: gateway:cancellation:relayed
    reason: Its SDK client gives each request a new id, and the cancellation is passed on with the old one.
  - id: gateway:capability:carried
    reason: It passes on the upstream's logging capability, and none of its notifications.
  - id: gateway:error:unchanged
    reason: A code outside the reserved range is taken for an HTTP status, and becomes -32000.
  - id: gateway:failure:reported
    scenario: gateway/upstream/dies/after-progress
    reason: A response stream that is cut is only logged, and the call waits for the SDK's timeout.
  - id: gateway:input:relayed
    reason: It declares the client's capabilities upstream, and its SDK client has no handlers for them.
  - id: gateway:numbers:exact
    reason: Each message goes through JSON.parse, which rounds integers beyond 2^53.
  - id: gateway:progress:relayed
    reason: Only responses are written to the client.
  - id: gateway:subscription:relayed
    reason: Only responses are written to the client.
  - id: stdio:shutdown:answers-before-exit
    reason: It exits when its input ends, and does not wait for the upstream's answers.
