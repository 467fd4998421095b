# Where replicas of the Python SDK 2.x's fixture server do not act as one.
expected:
  - id: replicas:changes:reach-all
    reason: Each process announces a change to its own subscriptions.
  - id: replicas:input-round:carries-over
    reason: By default MCPServer seals requestState with RequestStateSecurity.ephemeral(), a key of the process.
  - id: replicas:restart:keeps-state
    reason: That key is drawn anew at each start.
