# Where mcp-remote departs from the catalogue.
expected:
  - id: auth:scope:least-privilege
    reason: If the server names no scope, it asks for openid, email and profile.
  - id: auth:pkce:support-verified
    reason: It goes on to authorize when the metadata has no code_challenge_methods_supported.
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
  - id: lifecycle:era:no-removed-methods
    reason: It passes on its legacy client's result for a modern server's ping.
  - id: session:close:sends-delete
    reason: It exits at the end of its input without ending the session.
