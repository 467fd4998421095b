-- Advice on JSON-RPC, and the members of messages.

advice "jsonrpc:batch:received" {
  harm = "compatibility",
  matters = "Only 2025-03-26 has batches, and few peers send them. One that does gets no answer.",
  mend = "Answer each member of a JSON array as a message of its own, or do not agree to 2025-03-26.",
}

advice "jsonrpc:batch:refused-since-removed" {
  harm = "convention",
  matters = "A gateway that looks at one message in each body does not see what else is served.",
  mend = "Refuse a JSON array with -32600, unless the session is of 2025-03-26.",
}

advice "jsonrpc:batch:well-formed" {
  harm = "compatibility",
  matters = "A server may refuse the whole batch.",
  mend = "Send initialize by itself, and responses apart from requests and notifications.",
}

advice "jsonrpc:code" {
  harm = "diagnosis",
  matters = "A client takes the error for one that the protocol defines, and may explain it or react to it "
    .. "wrongly.",
  mend = "Use a code that the revision defines only for its meaning. Give errors of your own a code "
    .. "outside -32768 to -32000.",
}

advice "jsonrpc:code:legacy-range-opaque" {
  harm = "compatibility",
  matters = "Servers use these codes for anything, so the client reacts to an error that meant something "
    .. "else.",
  mend = "Hand a code from -32000 to -32019 to the caller like any other, and do not branch on it.",
}

advice "jsonrpc:direction:no-client-responses" {
  harm = "convention",
  matters = "A modern server has no use for a response, and may refuse it or end the connection.",
  mend = "At 2026-07-28, drop a request from the server without answering.",
}

advice "jsonrpc:direction:no-server-requests" {
  harm = "outage",
  matters = "A modern client never answers, so the call that waits for it hangs.",
  mend = "Ask for input with an input_required result, and finish when the retry comes.",
}

advice "jsonrpc:error" {
  harm = "outage",
  matters = "The peer cannot parse the error, so the caller waits for a timeout or gets another error.",
  mend = "Give every error an integer code and a string message. Anything else goes in data.",
}

advice "jsonrpc:id" {
  harm = "wrong-data",
  matters = "When both sides use the same id, a call gets the wrong answer or is cancelled in place of "
    .. "another.",
  mend = "Tell requests from responses by their method member, and keep one table of ids for each "
    .. "direction.",
}

advice "jsonrpc:malformed:refused" {
  harm = "diagnosis",
  matters = "A client with a bug gets no error to show it, and waits for its timeout or has a bad request "
    .. "served.",
  mend = "Answer text that is not JSON with -32700, and JSON that is no message with -32600 and the id "
    .. "null.",
}

advice "jsonrpc:malformed:standard-code" {
  harm = "diagnosis",
  matters = "A client with a bug is told of the wrong one.",
  mend = "Answer text that is not JSON with -32700, and JSON that is no message with -32600.",
}

advice "jsonrpc:message:reads-large" {
  harm = "outage",
  matters = "A call with a large argument or result, such as a file or an image, fails or ends the "
    .. "connection.",
  mend = "Raise the limit of the line or body reader, or let its buffer grow.",
}

advice "jsonrpc:message:well-formed" {
  harm = "outage",
  matters = "Peers drop what they cannot parse, and some end the connection over it.",
  mend = "Write nothing but JSON-RPC 2.0 messages in UTF-8. On stdio, send logs and banners to standard "
    .. "error, and keep each message on one line.",
}

advice "jsonrpc:method" {
  harm = "compatibility",
  matters = "A peer that tries an optional or newer method cannot tell that it is just not there, and may "
    .. "fail where it would have done without.",
  mend = "Look the method up before its params are validated, and answer an unknown one with -32601.",
}

advice "jsonrpc:notification:no-id" {
  harm = "compatibility",
  matters = "The peer takes it for a request, and answers or refuses it.",
  mend = "Leave the id member out of a notification. Check that the serializer does not write null for "
    .. "it.",
}

advice "jsonrpc:notification:no-reply" {
  harm = "compatibility",
  matters = "The peer gets a response to nothing that it asked, and may report an error or end the "
    .. "connection.",
  mend = "Send nothing for a message without an id, not even when its method is unknown.",
}

advice "jsonrpc:request:answered jsonrpc:request:client:answered" {
  harm = "outage",
  matters = "The caller waits until its timeout. If the process died, every other call is lost too.",
  mend = "Make every path of the handler end in a result or an error, and catch its exceptions. "
    .. "Standard error or the rerun shows where this one ended.",
}

advice "jsonrpc:request:client:sent" {
  harm = "outage",
  matters = "A call of the application never reaches the server, or not as it was made.",
  mend = "Look at what came before it in the transcript: an earlier error or cancellation has probably "
    .. "left state behind.",
}

advice "jsonrpc:request:fails-when-lost" {
  harm = "outage",
  matters = "The user waits for a timeout, or for ever, on a call that can no longer be answered.",
  mend = "When an HTTP exchange, a stream or the process ends, fail each call that was waiting on it.",
}

advice "jsonrpc:request:id-type jsonrpc:request:server:id-type" {
  harm = "outage",
  matters = "The peer refuses the request, or takes it for a notification and never answers.",
  mend = "Number requests with a counter, or use strings.",
}

advice "jsonrpc:request:id-unique jsonrpc:request:server:id-unique" {
  harm = "wrong-data",
  matters = "An answer or a cancellation can be matched with the wrong request.",
  mend = "Take all ids from one counter that is never reset while the connection or session lasts.",
}

advice "jsonrpc:request:served-again" {
  harm = "outage",
  matters = "A request that worked stops working in the middle of a conversation.",
  mend = "Look at what came between the two in the transcript: it has changed state that it should have "
    .. "left alone.",
}

advice "jsonrpc:response:amid-other-messages" {
  harm = "outage",
  matters = "A call fails or hangs when the server sends progress, a log message or a request before its "
    .. "answer.",
  mend = "Deal with each message as it arrives, and end a call when the response with its id has come.",
}

advice [[
  jsonrpc:response:answers-own-request jsonrpc:response:matched-by-id
  jsonrpc:response:server:matched-by-id
]] {
  harm = "wrong-data",
  matters = "When requests overlap, one caller gets another's answer.",
  mend = "Keep what belongs to a request in a table by its id, not in a shared variable or a queue.",
}

advice "jsonrpc:response:echoes-id jsonrpc:response:client:echoes-id" {
  harm = "outage",
  matters = "The sender cannot match the response with its request, and waits for a timeout or gets a "
    .. "vaguer error.",
  mend = "Copy the request's id into the response as it is, 0 and strings of digits too. Use null only "
    .. "if no id could be read.",
}

advice "jsonrpc:response:echoes-large-id jsonrpc:response:client:echoes-large-id" {
  harm = "compatibility",
  matters = "A peer that numbers its requests with 64-bit integers never gets its answers.",
  mend = "Keep the id as its JSON text, or as a 64-bit integer, and never as a floating-point number.",
}

advice "jsonrpc:result" {
  role = "server",
  harm = "outage",
  matters = "A strict client cannot tell what kind of result it has, and fails the call.",
  mend = "Set resultType on every result, where results are sent: complete, input_required, or a type "
    .. "of an extension that this request declared.",
}

advice "jsonrpc:result:unknown-type-invalid" {
  harm = "wrong-data",
  matters = "The application takes an unfinished result, such as one of a later extension, for the "
    .. "finished one.",
  mend = "Switch on resultType, and fail the call for a value that you do not know.",
}

advice "message:arguments" {
  harm = "wrong-data",
  matters = "A tool runs with other arguments than the user or the model chose.",
  mend = "Send the arguments as they are. Turn off the serializer's dropping of null, false, zero and "
    .. "empty values.",
}

advice "message:members:ignores-unknown" {
  harm = "compatibility",
  matters = "A peer that is newer, or adds a member of its own, is refused.",
  mend = "Have the parser overlook unknown members at every level.",
}

advice "message:members:reads-any-form" {
  harm = "compatibility",
  matters = "A peer that writes this message in another valid way is refused or misread.",
  mend = "Fit the type to the schema: let optional members be absent, take each type that is allowed, "
    .. "and do not take empty or zero for missing.",
}

advice "message:members:wrong-type-answered" {
  harm = "outage",
  matters = "One bad request hangs its caller, and may stop the server for everyone.",
  mend = "Validate params inside the handling of errors, and answer a mismatch with -32602.",
}

advice "meta:key" {
  harm = "convention",
  matters = "A peer that validates _meta may refuse the message, and the key may clash with someone "
    .. "else's.",
  mend = "Name the key like com.example/name, with a letter or digit at each end of the name.",
}

advice "meta:trace" {
  harm = "diagnosis",
  matters = "Tracing systems drop the value, so the trace breaks off at this call.",
  mend = "Let an OpenTelemetry propagator write these members.",
}

advice "shape" {
  harm = "outage",
  matters = "Peers that validate messages, as most SDKs do, may refuse the whole message over this one member.",
  mend = "Send the member that is named, with the type that the revision's schema has for it. If an optional "
    .. "one has no value, leave it out, and do not send null.",
}

advice "icons:definition" {
  harm = "convention",
  matters = "Hosts do not show the icon.",
  mend = "Give src as an https URL or a Base64 data URI, and each size like 48x48, or as any.",
}

advice "icons:fetch" {
  harm = "security",
  matters = "A server can make the user's machine read local files, or reach hosts on its network.",
  mend = "Load icons only from https and data URIs, and check the scheme again after each redirect.",
}
