# Where mcp-remote departs from the catalogue.
expected:
  - id: auth:scope:least-privilege
    reason: If the server names no scope, it asks for openid, email and profile.
