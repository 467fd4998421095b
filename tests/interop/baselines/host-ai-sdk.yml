# Where an application on @ai-sdk/mcp departs from the catalogue.
expected:
  - id: elicitation:answer:client-validates
    reason: It does not check the application's answer against the form.
  - id: http:annotation:invalid-tool-excluded
    reason: It keeps a tool whose x-mcp-header lies under an allOf, anyOf or oneOf.
  - id: http:media-type:any-case
    reason: It looks for application/json in lower case only.
  - id: http:params:relists-on-mismatch
    reason: A call that is refused with -32020 fails, and the tools are not listed again.
  - id: http:stream:reads-any-spelling
    scenario: client/http/stream-spellings/cr-at-end
    reason: An event completed by a CR that is the stream's last byte is never dispatched.
  - id: http:stream:reads-any-spelling
    scenario: client/http/stream-spellings/media-type
    reason: It looks for text/event-stream in lower case only.
  - id: jsonrpc:direction:no-client-responses
    reason: It answers a modern server's requests.
  - id: jsonrpc:response:client:echoes-large-id
    reason: A server's request with an id beyond 2^53 is dropped without a reply.
  - id: jsonrpc:result:unknown-type-invalid
    reason: Any resultType but input_required is taken for complete.
  - id: lifecycle:discover:retries-exactly-once
    reason: After -32022 it gives up, even if the server names its version.
  - id: lifecycle:era:no-removed-methods
    reason: It answers a modern server's ping with a result.
  - id: lifecycle:era:restarts-after-fatal-probe
    reason: A server that exits at the probe is not started again.
  - id: pagination:pages:bounded
    reason: tools() follows cursors without a limit.
  - id: stdio:shutdown:closes-input-first
    reason: Closing aborts the server's process, with its input still open.
  - id: stream:resume:reconnects
    reason: It resumes only the GET stream, and fails a call whose stream the server closes.
  - id: tools:result:validated
    reason: callTool does not validate a result against the outputSchema that was listed.
