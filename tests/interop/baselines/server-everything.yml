# Where @modelcontextprotocol/server-everything departs from the catalogue.
expected:
  - id: completion:request:standard-errors
    reason: Missing parameters draw -32603.
  - id: jsonrpc:malformed:refused
    reason: A line that is not a valid message, such as a request with a null id, draws no error.
  - id: jsonrpc:response:echoes-large-id
    reason: A request whose integer id is beyond 2^53 is dropped without a reply.
  - id: logging:level:unknown-32602
    reason: An unknown level draws -32603.
  - id: pagination:cursor:invalid-32602
    reason: It overlooks the cursor and gives the whole list.
  - id: resources:read:missing-32002
    reason: It uses -32602 for a missing resource, also in revisions that ask for -32002.
  - id: schema:dialect:recommended
    reason: It lists the schemas that it makes from Zod as draft 7.
