# Where the client of the TypeScript SDK 1.x departs from the catalogue.
expected:
  - id: auth:challenge:understood
    scenario: client/auth/challenge-spelling
    reason: Its pattern for WWW-Authenticate misses a later challenge, another case and spaces, and takes a quoted decoy.
  - id: auth:challenge:understood
    scenario: client/auth/variety
    reason: Its pattern for scope also matches the end of another parameter's name.
  - id: auth:pkce:support-verified
    reason: It goes on to authorize when the metadata has no code_challenge_methods_supported.
  - id: auth:step-up:attempted
    reason: After insufficient_scope it refreshes its token, which cannot widen the scope, and gives up.
  - id: auth:step-up:limited
    reason: It stops only when a challenge repeats, so one that names a new scope each time is retried without end.
  - id: auth:token-endpoint:authenticates
    scenario: client/auth/second-round/kept
    reason: It puts its secret into Basic authentication without the form encoding that OAuth demands.
  - id: cancellation:notice:names-own-request
    scenario: client/cancellation/too-late
    reason: Aborting the signal of a finished call still sends a cancellation.
  - id: cancellation:work:client-stops
    reason: It overlooks the cancellation of a request whose id is 0.
  - id: elicitation:answer:client-validates
    reason: It does not check the application's answer against the form.
  - id: http:stream:reads-any-spelling
    scenario: client/http/stream-spellings/cr-at-end
    reason: An event completed by a CR that is the stream's last byte is never dispatched.
  - id: jsonrpc:batch:received
    reason: It accepts 2025-03-26, but drops a batch that comes on an event stream or on stdio.
  - id: jsonrpc:request:fails-when-lost
    transport: http
    reason: When a legacy stream without an event id ends early, the call stays pending.
  - id: jsonrpc:response:client:echoes-large-id
    reason: A server's request with an id beyond 2^53 is dropped without a reply.
  - id: legacy-tasks:augment:only-if-declared
    reason: It repeats the task parameter on its tasks/get and tasks/result requests.
  - id: legacy-tasks:cancel:by-request
    reason: Aborting a call that has become a task sends notifications/cancelled for the request that made it.
  - id: legacy-tasks:capability:none-declared
    reason: A client without tasks answers any request that has the task parameter with -32603.
  - id: legacy-tasks:capability:parameter-ignored
    reason: A task parameter on a method that was not declared for tasks gets -32603.
  - id: legacy-tasks:related:on-messages
    reason: The answer to a task's elicitation has no related-task tag.
  - id: legacy-tasks:result:fetched-after-failure
    reason: For a failed task it never calls tasks/result, and makes up an error.
  - id: legacy-tasks:result:same-error
    reason: Its task store has no place for a JSON-RPC error, so tasks/result gives an error of its own.
  - id: message:members:reach-application
    scenario: client/variety/results
    reason: Its schema for a prompt's argument lacks title, so that is dropped.
  - id: sampling:tools:declared
    scenario: client/sampling/tools/undeclared
    reason: It hands a request with tools to the application though sampling.tools is not declared.
  - id: sampling:tools:unbalanced-32602
    reason: It does not look for missing or mixed tool results.
  - id: schema:dialect:default-2020-12
    reason: It applies every outputSchema as draft 7, also one that names 2020-12 or no dialect.
  - id: schema:dialect:unsupported-is-error
    reason: It ignores $schema, and applies a schema of an unknown dialect as draft 7.
  - id: session:ended:initializes-anew
    reason: After a 404 for its session it fails each call, and leaves a new initialize to the application.
  - id: tasks:limits:cancel-reaches-task
    reason: Aborting the call sends no tasks/cancel.
flaky:
  - id: cancellation:initialize:never
    reason: It cancels an initialize that times out, and on HTTP its closing usually overtakes that.
  - id: progress:report:delivered-before-result
    reason: Progress is lost whenever it is read together with the response.
  - id: tasks:limits:polls-bounded
    reason: It polls without end, unless a single poll outlasts the call's timeout.
