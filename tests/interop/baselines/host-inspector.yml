# Where the MCP Inspector's CLI departs from the catalogue.
expected:
  - id: http:stream:reads-any-spelling
    scenario: client/http/stream-spellings/cr-at-end
    reason: An event completed by a CR that is the stream's last byte is never dispatched.
  - id: jsonrpc:result:unknown-type-invalid
    reason: It prints a tool's result whatever its resultType, and exits with 0.
