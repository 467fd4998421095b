# Where an application on the Python SDK 2.x departs from the catalogue.
expected:
  - id: elicitation:answer:client-validates
    reason: It does not check the application's answer against the form.
  - id: http:stream:lost-request-reissued
    reason: At 2026-07-28 it still tries to resume a cut stream whose events had ids, with a GET and Last-Event-ID.
  - id: http:stream:reads-any-spelling
    scenario: client/http/stream-spellings/bom
    reason: A byte-order mark hides the first field of an event stream.
  - id: jsonrpc:direction:no-client-responses
    reason: It answers a modern server's requests, with -32601.
  - id: jsonrpc:result:unknown-type-invalid
    reason: A result with an unknown resultType is taken for complete.
  - id: lifecycle:discover:no-fallback-on-modern-error
    reason: It falls back to initialize after -32020 or -32021, which only a modern server sends.
  - id: lifecycle:era:no-sessions
    scenario: client/http/lost-stream
    reason: Its attempt to resume a cut stream is a GET.
  - id: lifecycle:era:restarts-after-fatal-probe
    reason: It does not start a stdio server again that exits on server/discover.
  - id: pagination:pages:followed-to-end
    reason: list_tools gives one page, and the application asks for no other.
  - id: roots:list:unsupported-32601
    reason: Without a roots callback it answers -32600.
  - id: schema:composition:bounded
    reason: The jsonschema package has no bound, so a costly outputSchema blocks the event loop.
  - id: schema:dialect:unsupported-is-error
    reason: The jsonschema package falls back to 2020-12 for a dialect that it does not know.
  - id: session:ended:initializes-anew
    scenario: client/sessions/forgotten/on-get
    reason: After a 404 for its GET it goes on using the session, and fails at the next request.
