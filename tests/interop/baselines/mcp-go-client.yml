# Where the client of mcp-go departs from the catalogue.
expected:
  - id: auth:discovery:base-url
    transport: http
    reason: It looks for the issuer's metadata only under the server's path, and never at the root of its origin.
  - id: auth:discovery:issuer-must-match
    transport: http
    reason: It takes metadata whose issuer differs by a trailing slash.
  - id: auth:discovery:well-known-order
    transport: http
    reason: It does not look for resource metadata at the root when the address with the path has none.
  - id: auth:endpoints:keeps-url
    transport: http
    reason: It appends its parameters to an authorization_endpoint with a second question mark, if that has a query.
  - id: auth:pkce:support-verified
    transport: http
    reason: It authorizes with an issuer that does not advertise PKCE.
  - id: auth:scope:falls-back
    transport: http
    reason: It asks only for the scopes in its configuration, and not for scopes_supported.
  - id: auth:scope:follows-challenge
    transport: http
    reason: It asks only for the scopes in its configuration, and does not show the application those of a challenge.
  - id: auth:token-endpoint:authenticates
    scenario: client/auth/pre-registered/among-others
    reason: It posts its secret to an issuer that names no methods, for which Basic is the default.
  - id: cancellation:signal:notice-in-session
    transport: http
    reason: On HTTP it cancels by closing the stream, also in a legacy session.
  - id: cancellation:timeout:cancels
    transport: http
    reason: On HTTP it cancels by closing the stream, also in a legacy session.
  - id: cancellation:work:client-stops
    reason: On stdio and HTTP+SSE a handler is not told that its request was cancelled.
  - id: elicitation:answer:client-validates
    reason: The handler's answer is sent without being checked against the form.
  - id: http:annotation:invalid-tool-excluded
    transport: http
    reason: It keeps a tool whose x-mcp-header lies behind $ref, items, or a keyword of composition.
  - id: http:params:relists-on-mismatch
    transport: http
    reason: After -32020 it does not list the tools again.
  - id: http:stream:reads-any-spelling
    transport: http
    reason: Its SSE parser takes neither a leading byte order mark nor a lone CR as a line's end.
  - id: input:request:answered
    revision: "2024-11-05"
    transport: http
    reason: Its HTTP+SSE transport does not handle a server's requests, whatever it declared.
  - id: jsonrpc:batch:received
    reason: It agrees to 2025-03-26, but does not read a batch.
  - id: jsonrpc:direction:no-client-responses
    reason: It answers a request that a modern server wrongly makes.
  - id: jsonrpc:id:per-direction
    revision: "2024-11-05"
    transport: http
    reason: Its HTTP+SSE transport does not handle a server's requests, whatever it declared.
  - id: jsonrpc:request:client:answered
    revision: "2024-11-05"
    transport: http
    reason: Its HTTP+SSE transport does not handle a server's requests, whatever it declared.
  - id: jsonrpc:request:fails-when-lost
    revision: "2024-11-05"
    transport: http
    reason: Over HTTP+SSE it leaves a call pending when the stream has ended.
  - id: jsonrpc:response:amid-other-messages
    revision: "2024-11-05"
    transport: http
    reason: Its HTTP+SSE transport does not handle a server's requests, whatever it declared.
  - id: jsonrpc:response:client:echoes-large-id
    revision: "2024-11-05"
    transport: http
    reason: Its HTTP+SSE transport does not handle a server's requests, whatever it declared.
  - id: jsonrpc:result:unknown-type-invalid
    reason: A result with an unknown resultType is taken as complete.
  - id: lifecycle:discover:network-error-raises
    transport: http
    reason: A reset connection makes it fall back to initialize.
  - id: lifecycle:discover:no-fallback-on-modern-error
    reason: It falls back to initialize after -32020 and -32021, which only a modern server sends.
  - id: lifecycle:era:restarts-after-fatal-probe
    transport: stdio
    reason: It does not start the server again when the probe has made that exit.
  - id: mrtr:retry:echoes-state
    reason: An empty requestState is left out of the retry.
  - id: pagination:cursor:empty-is-followed
    reason: It takes an empty nextCursor for the end, and cannot send one.
  - id: ping:request:empty-result
    revision: "2024-11-05"
    transport: http
    reason: Its HTTP+SSE transport does not handle a server's requests, whatever it declared.
  - id: roots:list:unsupported-32601
    revision: "2024-11-05"
    transport: http
    reason: Its HTTP+SSE transport does not handle a server's requests, whatever it declared.
  - id: sampling:messages:validated
    reason: The SDK hands the request to the application's handler unchecked.
  - id: sampling:tools:declared
    reason: A sampling request with tools reaches the handler although sampling.tools was not declared.
  - id: sampling:tools:unbalanced-32602
    reason: The SDK hands the request to the application's handler unchecked.
  - id: session:ended:initializes-anew
    transport: http
    reason: After a 404 for its session it begins no new one.
  - id: stdio:restart:after-exit
    transport: stdio
    reason: Once its server has exited, every call fails.
  - id: subscriptions:listen:client:graceful-close
    transport: stdio
    reason: It overlooks a server's notifications/cancelled for a subscription.
  - id: tools:result:validated
    reason: Structured content is not checked against the tool's outputSchema.
flaky:
  - id: lifecycle:era:no-removed-methods
    reason: It answers a ping that a modern server wrongly sends.
  - id: session:version-header:sent
    reason: It opens the GET stream as soon as it has a session id, often before it knows the version.
  - id: stream:resume:names-last-event
    scenario: client/streams/get-again
    transport: http
    reason: It opens the GET stream again after a second, without Last-Event-ID. That shows only with a longer --timeout.
