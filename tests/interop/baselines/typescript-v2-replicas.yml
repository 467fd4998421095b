# Where replicas of the TypeScript SDK 2.x's fixture server do not act as one. All of it is the fixture's choice.
expected:
  - id: replicas:changes:reach-all
    reason: Each process announces a change to its own subscriptions.
  - id: replicas:input-round:carries-over
    reason: Each process gives createRequestStateCodec a random key of its own.
  - id: replicas:restart:keeps-state
    reason: That key is drawn anew at each start.
  - id: replicas:restart:keeps-task
    reason: Tasks are kept in memory.
  - id: replicas:task:carries-over
    reason: Tasks are kept in memory, so a balancer has to route by Mcp-Name.
