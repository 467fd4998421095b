# Where an agent that Agent Framework serves departs from the catalogue.
expected:
  - id: auth:metadata:at-base-url
    transport: http
    reason: Not the SDK's doing. The fixture is not its own authorization server, which 2025-03-26 expects.
  - id: http:accept:reads-any-spelling
    transport: http
    reason: It reads only the first of two Accept lines, and answers 406.
  - id: http:headers:version-mismatch-32020
    transport: http
    scenario: server/http/version-mismatch/legacy-header
    reason: A modern request with a legacy version header goes to the legacy transport, which misses a session id.
  - id: http:media-type:any-case
    transport: http
    reason: The legacy transport answers 415 to Application/JSON.
  - id: jsonrpc:batch:received
    reason: It agrees to 2025-03-26, but refuses a batch.
  - id: jsonrpc:malformed:refused
    transport: stdio
    reason: On stdio it answers nothing to a line that is JSON but no object.
  - id: logging:level:filters
    transport: stdio
    reason: logging/setLevel sets only its own logger, and every debug line still goes to the client.
  - id: pagination:cursor:invalid-32602
    reason: It overlooks the cursor and gives the whole list.
flaky:
  - id: stdio:shutdown:answers-before-exit
    transport: stdio
    reason: Requests that are still under way when its input ends are cancelled, and may get no response.
