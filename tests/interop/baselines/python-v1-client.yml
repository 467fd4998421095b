# Where the client of the Python SDK 1.x departs from the catalogue.
expected:
  - id: auth:challenge:understood
    scenario: client/auth/challenge-spelling/case-and-spaces
    reason: Its pattern for WWW-Authenticate misses another case and spaces, and takes a quoted decoy.
  - id: auth:challenge:understood
    scenario: client/auth/challenge-spelling/quoted-decoy
    reason: Its pattern for WWW-Authenticate misses another case and spaces, and takes a quoted decoy.
  - id: auth:challenge:understood
    scenario: client/auth/variety
    reason: Its pattern for scope also matches the end of another parameter's name.
  - id: auth:authorization-request:well-formed
    scenario: client/auth/variety
    reason: It adds a second question mark to an authorization_endpoint that has a query.
  - id: auth:endpoints:keeps-url
    reason: It adds a second question mark to an authorization_endpoint that has a query.
  - id: auth:pkce:support-verified
    reason: It goes on to authorize when the metadata has no code_challenge_methods_supported.
  - id: auth:resource:no-trailing-slash
    scenario: client/auth/discovery/root-and-tenant
    reason: It adds a slash to a resource that has no path.
  - id: auth:resource:no-trailing-slash
    scenario: client/auth/resource-spelling/no-path
    reason: It adds a slash to a resource that has no path.
  - id: auth:scope:falls-back
    scenario: client/auth/scope/listed-by-issuer
    reason: When neither the challenge nor the resource names scopes, it asks for all that the issuer lists.
  - id: auth:scope:least-privilege
    scenario: client/auth/scope/listed-by-issuer
    reason: When neither the challenge nor the resource names scopes, it asks for all that the issuer lists.
  - id: auth:step-up:keeps-scopes-unprompted
    reason: A step-up replaces its scopes with those of the challenge.
  - id: cancellation:timeout:cancels
    reason: It sends no cancellation when a request times out.
  - id: elicitation:answer:client-validates
    reason: It does not check the application's answer against the form.
  - id: http:stream:reads-any-spelling
    scenario: client/http/stream-spellings/bom
    reason: A leading byte-order mark, or a media type with capitals, leaves the call pending.
  - id: http:stream:reads-any-spelling
    scenario: client/http/stream-spellings/media-type
    reason: A leading byte-order mark, or a media type with capitals, leaves the call pending.
  - id: jsonrpc:batch:received
    reason: It accepts 2025-03-26, but drops a batch that comes on an event stream or on stdio.
  - id: jsonrpc:method:client:unknown-32601
    reason: An unknown method gets -32602.
  - id: jsonrpc:request:fails-alone
    transport: http
    reason: An HTTP error for one request ends the whole session, and with it every other call.
  - id: jsonrpc:request:fails-when-lost
    transport: http
    reason: When a legacy stream without an event id ends early, the call stays pending.
  - id: legacy-tasks:capability:none-declared
    reason: A client without tasks answers task-augmented sampling with -32600.
  - id: legacy-tasks:related:on-messages
    reason: The answer to a task's elicitation has no related-task tag.
  - id: roots:list:unsupported-32601
    reason: Without a roots callback it answers -32600.
  - id: sampling:tools:declared
    scenario: client/sampling/tools/undeclared
    reason: It hands a request with tools to the application though sampling.tools is not declared.
  - id: sampling:tools:unbalanced-32602
    reason: It does not look for missing or mixed tool results.
  - id: schema:dialect:unsupported-is-error
    reason: The jsonschema package falls back to 2020-12 for a dialect that it does not know.
  - id: session:ended:initializes-anew
    reason: After a 404 for its session it fails each call, and leaves a new initialize to the application.
  - id: tasks:limits:polls-bounded
    reason: poll_task has no bound.
  - id: tools:result:validated
    scenario: client/tasks/output-schema
    reason: get_task_result is not told the tool, so a task's result is not checked against the outputSchema.
