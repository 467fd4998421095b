# Where an application on the Python SDK 2.x departs from the catalogue.
expected:
  - id: http:stream:reads-any-spelling
    scenario: client/http/stream-spellings/bom
    reason: A byte-order mark hides the first field of an event stream.
  - id: jsonrpc:direction:no-client-responses
    reason: It answers a modern server's requests, with -32601.
  - id: jsonrpc:result:unknown-type-invalid
    reason: A result with an unknown resultType is taken for complete.
