# Where the client of the TypeScript SDK 2.x departs from the catalogue.
expected:
  - id: auth:challenge:understood
    scenario: client/auth/challenge-spelling
    reason: Its pattern for WWW-Authenticate misses a later challenge, another case and spaces, and takes a quoted decoy.
  - id: auth:challenge:understood
    scenario: client/auth/variety
    reason: Its pattern for scope also matches the end of another parameter's name.
  - id: auth:pkce:support-verified
    reason: It goes on to authorize when the metadata has no code_challenge_methods_supported.
  - id: auth:token-endpoint:authenticates
    scenario: client/auth/second-round/kept
    reason: It puts its secret into Basic authentication without the form encoding that OAuth demands.
  - id: caching:key:retries-not-cached
    reason: readResource caches by URI a result that took a round of input or state.
  - id: caching:pages:stale-is-refetched
    reason: It caches a gathered listing for the first page's ttlMs, whatever later pages say.
  - id: caching:ttl:stale-is-refetched
    scenario: client/caching/stale/negative
    reason: It refuses a result whose ttlMs is negative, rather than taking that for zero.
  - id: elicitation:answer:client-validates
    reason: It does not check the application's answer against the form.
  - id: http:stream:reads-any-spelling
    scenario: client/http/stream-spellings/cr-at-end
    reason: An event completed by a CR that is the stream's last byte is never dispatched.
  - id: jsonrpc:batch:received
    reason: It accepts 2025-03-26, but drops a batch that comes on an event stream or on stdio.
  - id: jsonrpc:request:fails-when-lost
    transport: http
    reason: When a stream that cannot be resumed ends early, the call stays pending.
  - id: jsonrpc:response:client:echoes-large-id
    reason: A server's request with an id beyond 2^53 is dropped without a reply.
  - id: lifecycle:discover:no-fallback-on-modern-error
    reason: It takes only -32022 as the mark of a modern server, and initializes after -32020 and -32021.
  - id: lifecycle:mode:pin-never-handshakes
    scenario: client/lifecycle/pinned-mode
    transport: http
    reason: It sends server/discover when pinned, which the specification allows and the profile does not.
  - id: message:members:reach-application
    scenario: client/variety/results
    reason: Its schema for a prompt's argument lacks title, so that is dropped.
  - id: recovery:listen:resumes
    reason: Its listChanged option opens one subscription and never another.
  - id: sampling:tools:declared
    scenario: client/sampling/tools/undeclared
    reason: It hands a request with tools to the application though sampling.tools is not declared.
  - id: sampling:tools:unbalanced-32602
    reason: It does not look for missing or mixed tool results.
  - id: schema:composition:bounded
    reason: Its Ajv validator has no bound on work, so a small schema of nested allOf blocks the process.
  - id: session:ended:initializes-anew
    reason: After a 404 for its session it fails each call, and leaves a new initialize to the application.
  - id: stdio:restart:after-exit
    reason: A server that died is not started again, and later calls fail.
  - id: tasks:limits:cancel-reaches-task
    reason: Aborting the call sends no tasks/cancel.
  - id: tasks:limits:polls-bounded
    reason: waitFor polls without end.
