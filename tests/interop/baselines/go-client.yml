# Where the client of the Go SDK departs from the catalogue.
expected:
  - id: auth:discovery:issuer-must-match
    transport: http
    reason: It takes metadata whose issuer differs by a trailing slash.
  - id: auth:discovery:version-header
    transport: http
    reason: Its request for the issuer's metadata has no MCP-Protocol-Version.
  - id: auth:iss:proceeds
    transport: http
    reason: Unless AcceptUnadvertisedIss is set, it refuses a correct iss that the issuer's metadata did not promise.
  - id: auth:registration:priority
    transport: http
    reason: It prefers a metadata document to credentials that were registered beforehand.
  - id: auth:resource:accepts-upper-case
    transport: http
    reason: It refuses resource metadata whose scheme or host is in upper case.
  - id: auth:token-endpoint:authenticates
    transport: http
    reason: As a public client it tries Basic with an empty secret, and in the enterprise flow it posts its secret to an issuer that takes only Basic.
  - id: caching:pages:restart-on-refusal
    reason: After a cached cursor is refused it sends that again.
  - id: caching:scope:private-not-shared
    scenario: client/auth/private-cache
    reason: A private result stays in its cache when the user has authorized again.
  - id: cancellation:timeout:cancels
    scenario: client/cancellation/timeout
    transport: http
    reason: A timeout while it reads a JSON body fails the connection, so no cancellation is sent.
  - id: cancellation:work:client-stops
    reason: It tells the handler of the cancellation, but still sends the answer.
  - id: elicitation:mode:undeclared-32602
    reason: An elicitation in a mode that was not declared reaches the handler.
  - id: http-sse:endpoint:same-origin
    revision: "2024-11-05"
    transport: http
    reason: It posts to an endpoint on another origin if the server names one.
  - id: http:stream:lost-request-reissued
    transport: http
    reason: At 2026-07-28 it tries to resume a lost stream with Last-Event-ID, and does not send the request again.
  - id: http:stream:reads-any-spelling
    transport: http
    reason: Its SSE parser takes neither a leading byte order mark nor a lone CR as a line's end.
  - id: jsonrpc:batch:received
    transport: http
    reason: It agrees to 2025-03-26, but does not read a batch on HTTP.
  - id: jsonrpc:direction:no-client-responses
    reason: It answers a request that a modern server wrongly makes.
  - id: jsonrpc:result:unknown-type-invalid
    reason: A result with an unknown resultType is taken as complete.
  - id: lifecycle:discover:network-error-raises
    transport: http
    reason: A reset connection makes it fall back to initialize.
  - id: lifecycle:discover:no-fallback-on-modern-error
    reason: It falls back to initialize after -32020 and -32021, which only a modern server sends.
  - id: lifecycle:discover:retry-on-32022
    reason: It falls back to initialize when a modern server has no version in common with it.
  - id: lifecycle:envelope:names-client
    reason: At 2026-07-28 SetLoggingLevel still sends logging/setLevel, and with no envelope.
  - id: lifecycle:envelope:stamped-on-every-request
    reason: At 2026-07-28 SetLoggingLevel still sends logging/setLevel, and with no envelope.
  - id: lifecycle:era:no-removed-methods
    reason: At 2026-07-28 it still sends a method that the revision removed when the application calls for it, such as logging/setLevel.
  - id: lifecycle:era:no-sessions
    transport: http
    reason: At 2026-07-28 it tries to resume a lost stream with Last-Event-ID, and does not send the request again.
  - id: lifecycle:era:restarts-after-fatal-probe
    transport: stdio
    reason: It does not start the server again when the probe has made that exit.
  - id: message:members:reads-any-form
    reason: It refuses a form in which a choice has an empty title.
  - id: mrtr:retry:echoes-state
    reason: An empty requestState is left out of the retry.
  - id: pagination:cursor:empty-is-followed
    reason: It takes an empty nextCursor for the end, and cannot send one.
  - id: recovery:listen:resumes
    reason: It does not listen again after its subscription has ended.
  - id: roots:list:unsupported-32601
    reason: Without roots it answers roots/list with -31001.
  - id: sampling:messages:validated
    reason: The SDK hands the request to the application's handler unchecked.
  - id: sampling:tools:declared
    reason: A sampling request with tools reaches the handler although sampling.tools was not declared.
  - id: sampling:tools:unbalanced-32602
    reason: The SDK hands the request to the application's handler unchecked.
  - id: session:ended:initializes-anew
    transport: http
    reason: After a 404 for its session it begins no new one.
  - id: stdio:framing:reads-any-spelling
    transport: stdio
    reason: White space after a message ends the connection.
  - id: stdio:framing:survives-garbage
    transport: stdio
    reason: A line that is not a message ends the connection.
  - id: stdio:restart:after-exit
    transport: stdio
    reason: Once its server has exited, every call fails.
  - id: tools:result:validated
    reason: Structured content is not checked against the tool's outputSchema.
flaky:
  - id: cancellation:initialize:never
    reason: If connecting times out, it can send notifications/cancelled for initialize.
  - id: progress:report:delivered-before-result
    reason: Notifications are handled apart from responses, so a call can return before its last progress.
