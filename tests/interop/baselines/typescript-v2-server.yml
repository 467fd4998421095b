# Where the server of the TypeScript SDK 2.x departs from the catalogue.
expected:
  - id: auth:metadata:at-base-url
    transport: http
    reason: Not the SDK's doing. The fixture is not its own authorization server, which 2025-03-26 expects.
  - id: auth:resource:accepts-upper-case
    transport: http
    reason: Not the SDK's doing. It leaves the audience to the application, and the fixture compares that letter for letter.
  - id: caching:hints:present
    scenario: server/lifecycle/missing-envelope
    transport: stdio
    reason: A request without an envelope right after server/discover pins the process to the legacy era.
  - id: cancellation:race:survived
    scenario: server/cancellation/race
    transport: stdio
    reason: A cancellation without an envelope right after server/discover pins the process to the legacy era.
  - id: elicitation:answer:server-validates
    scenario: server/input/wrong-answer/elicitation
    reason: A modern form's answer is checked only if the tool asks for that, which one fixture does.
  - id: http:headers:invalid-characters
    scenario: server/http/mirrored-values
    reason: An Mcp-Param header with a raw non-ASCII byte is compared with the body and served.
  - id: http:params:orphan-refused
    reason: An Mcp-Param header is not looked at when its argument is absent.
  - id: jsonrpc:batch:received
    transport: stdio
    reason: It agrees to 2025-03-26, but does not answer a batch on stdio.
  - id: jsonrpc:batch:refused-since-removed
    transport: http
    reason: It serves a batch in a session of a revision that removed them.
  - id: jsonrpc:code:avoids-legacy-range
    scenario: server/http/origin
    transport: http
    reason: The Origin guard refuses a modern request with -32000.
  - id: jsonrpc:malformed:refused
    transport: stdio
    reason: A line that is not a valid message, such as a request with a null id, draws no error.
  - id: jsonrpc:response:echoes-large-id
    reason: An integer id beyond 2^53 comes back rounded on HTTP, and draws no reply on stdio.
  - id: jsonrpc:result:states-type
    scenario: server/lifecycle/missing-envelope
    transport: stdio
    reason: A request without an envelope right after server/discover pins the process to the legacy era.
  - id: lifecycle:envelope:names-server
    scenario: server/lifecycle/missing-envelope
    transport: stdio
    reason: A request without an envelope right after server/discover pins the process to the legacy era.
  - id: lifecycle:stateless:no-carry-over
    scenario: server/stateless/carry-over/version
    transport: stdio
    reason: serveStdio checks the version of the opening requests only, and serves any version after that.
  - id: lifecycle:version:unsupported-32022
    scenario: [server/lifecycle/unsupported-version, server/stateless/carry-over/version]
    transport: stdio
    reason: serveStdio checks the version of the opening requests only, and serves any version after that.
  - id: mrtr:capability:lists-all-missing
    reason: Its -32021 names only the first capability that is missing.
  - id: mrtr:responses:malformed-error
    reason: It answers a retry whose inputResponses is no object with a result, and no error.
  - id: mrtr:responses:validated
    scenario: server/mrtr/invalid-answers
    reason: A sample whose content is a bare string reaches the tool.
  - id: pagination:cursor:invalid-32602
    reason: It overlooks the cursor and gives the whole list.
  - id: resources:read:missing-32002
    reason: It uses -32602 for a missing resource, also in revisions that ask for -32002.
  - id: sampling:messages:validated
    reason: A sample in inputResponses reaches the handler unchecked.
  - id: schema:composition:bounded
    reason: Its Ajv validator has no bound on work, so a small schema of nested allOf blocks the process.
  - id: session:ids:overlap-kept-apart
    reason: A second request with the same id takes over the stream, and the first is never answered.
