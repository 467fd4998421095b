# Where mcp-remote departs from the catalogue.
expected:
  - id: auth:challenge:understood
    reason: It reads only the first challenge, with a pattern that knows no spaces, capitals or escaped quotes.
  - id: auth:pkce:support-verified
    reason: It goes on to authorize when the metadata has no code_challenge_methods_supported.
  - id: auth:scope:falls-back
    reason: If the resource names no scope, it asks for the issuer's, or for openid, email and profile.
  - id: auth:scope:least-privilege
    reason: If the server names no scope, it asks for openid, email and profile.
  - id: auth:state:verified
    reason: It redeems a code that comes back without the state.
  - id: http:annotation:invalid-tool-excluded
    reason: It passes on the tools whose x-mcp-header is invalid.
  - id: http:params:relists-on-mismatch
    reason: A refusal with -32020 is passed on, and the tools are not listed again.
  - id: http:stream:reads-any-spelling
    scenario: client/http/stream-spellings/cr-at-end
    reason: An event completed by a CR that is the stream's last byte is never dispatched.
  - id: jsonrpc:direction:no-client-responses
    reason: It passes a modern server's requests to its legacy client, and the responses back.
  - id: jsonrpc:response:client:echoes-large-id
    reason: A server's request with an id beyond 2^53 is dropped without a reply.
  - id: lifecycle:discover:no-fallback-on-modern-error
    reason: Of the modern errors it knows only -32022, so it falls back to initialize after -32020 or -32021.
  - id: lifecycle:era:no-removed-methods
    reason: It passes on its legacy client's result for a modern server's ping.
  - id: pagination:pages:followed-to-end
    reason: It passes nextCursor on, and the application asks for no other page.
  - id: session:close:sends-delete
    reason: It exits at the end of its input without ending the session.
  - id: tools:result:validated
    reason: It passes results on as they are, and the application validates none.
