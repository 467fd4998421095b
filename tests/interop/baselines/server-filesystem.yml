# Where @modelcontextprotocol/server-filesystem departs from the catalogue.
expected:
  - id: jsonrpc:malformed:refused
    reason: A line that is not a valid message, such as a request with a null id, draws no error.
  - id: jsonrpc:response:echoes-large-id
    reason: A request whose integer id is beyond 2^53 is dropped without a reply.
  - id: legacy-tasks:capability:none-declared
    reason: A request that has the task parameter gets -32603.
  - id: pagination:cursor:invalid-32602
    reason: It overlooks the cursor and gives the whole list.
  - id: schema:dialect:recommended
    reason: It lists the schemas that it makes from Zod as draft 7.
