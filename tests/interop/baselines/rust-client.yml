# Where the client of the Rust SDK departs from the catalogue.
expected:
  - id: auth:challenge:understood
    transport: http
    reason: It finds the parameters of WWW-Authenticate by searching for their names, and so misreads spaces, quoted text and longer names.
  - id: auth:discovery:issuer-must-match
    transport: http
    reason: It takes metadata whose issuer differs by a trailing slash.
  - id: auth:pkce:support-verified
    transport: http
    reason: It authorizes with an issuer that does not advertise PKCE.
  - id: auth:registration:web-type
    transport: http
    reason: It registers as native unless the application calls with_application_type.
  - id: auth:scope:falls-back
    transport: http
    reason: By default it falls back to the issuer's scopes_supported; with_initial_scope_selection changes that.
  - id: auth:scope:least-privilege
    transport: http
    reason: By default it adds every supported scope to those of the challenge; with_initial_scope_selection changes that.
  - id: caching:scope:private-not-shared
    scenario: client/auth/private-cache
    reason: A private result stays in its cache when the user has authorized again.
  - id: elicitation:answer:client-validates
    reason: The handler's answer is sent without being checked against the form.
  - id: http:params:relists-on-mismatch
    transport: http
    reason: After -32020 it does not list the tools again.
  - id: http:params:safe-integers
    transport: http
    reason: It mirrors an integer beyond 2^53 - 1 in a header.
  - id: http:stream:lost-request-reissued
    transport: http
    reason: At 2026-07-28 it tries to resume a lost stream with Last-Event-ID, and does not send the request again.
  - id: http:stream:reads-any-spelling
    transport: http
    reason: An SSE line that is a field's name with no colon ends the stream.
  - id: jsonrpc:batch:received
    reason: It agrees to 2025-03-26, but does not read a batch.
  - id: jsonrpc:direction:no-client-responses
    reason: It answers a request that a modern server wrongly makes, and JSON that is no message.
  - id: jsonrpc:request:fails-when-lost
    scenario: client/http/failed-post
    transport: http
    reason: When status 400 brings an error without an id, the call stays pending.
  - id: jsonrpc:result:unknown-type-invalid
    reason: For some methods other than tools/call, a result with an unknown resultType is taken as complete.
  - id: lifecycle:era:no-removed-methods
    reason: At 2026-07-28 set_level still sends logging/setLevel.
  - id: lifecycle:era:no-sessions
    transport: http
    reason: At 2026-07-28 it tries to resume a lost stream with Last-Event-ID, and does not send the request again.
  - id: lifecycle:era:restarts-after-fatal-probe
    transport: stdio
    reason: It does not start the server again when the probe has made that exit.
  - id: lifecycle:mode:pin-never-handshakes
    transport: http
    reason: Its modern-only mode always begins with server/discover.
  - id: message:members:reads-any-form
    reason: It cannot read a total beyond 32 bits, or an integer field whose minimum is a fraction.
  - id: sampling:tools:declared
    reason: A sampling request with tools reaches the handler although sampling.tools was not declared.
  - id: sampling:tools:unbalanced-32602
    reason: The SDK hands the request to the application's handler unchecked.
  - id: stdio:restart:after-exit
    transport: stdio
    reason: Once its server has exited, every call fails.
  - id: subscriptions:changes:none-lost
    scenario: client/variety/notifications
    reason: It drops an update whose URI is not exactly one of the filter's, such as that of a part of a resource.
  - id: tasks:handle:misplaced-is-invalid
    reason: A task handle that also has the usual members is taken as the result of prompts/get and resources/read.
  - id: tools:result:validated
    reason: Structured content is not checked against the tool's outputSchema.
