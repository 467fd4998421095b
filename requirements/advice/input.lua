-- Advice on what a server asks of a client: elicitation, sampling, roots, and rounds of input.

advice "elicitation:answer:bound-to-session elicitation:complete:initiator-only" {
  harm = "security",
  matters = "One client can answer for another, or learn what another's user is doing.",
  mend = "Store each elicitation with its session, and use that alone for its answer and its notice of "
    .. "completion.",
}

advice "elicitation:answer:client-validates elicitation:answer:server-validates" {
  harm = "wrong-data",
  matters = "The tool may go on with a value that the form does not allow.",
  mend = "Validate the content of an accepted form against requestedSchema.",
}

advice "elicitation:answer:refusal-handled" {
  harm = "outage",
  matters = "A user who says no hangs the call, or brings the server down.",
  mend = "Look at action before content, and end the call with a result for decline and cancel.",
}

advice "elicitation:capability roots:capability sampling:capability" {
  harm = "compatibility",
  matters = "Servers go by what is declared, so they never ask, or ask for what then fails.",
  mend = "Derive the declared capabilities from the handlers that are registered.",
}

advice "elicitation:complete:issued-id" {
  harm = "compatibility",
  matters = "The client overlooks the notice, so the user has to try again by hand.",
  mend = "Send the elicitationId that the elicitation had.",
}

advice "elicitation:complete:stray-ignored" {
  harm = "compatibility",
  matters = "A late or repeated notice makes a call fail, or run twice.",
  mend = "Overlook a notice whose elicitationId is not one that is waited for.",
}

advice "elicitation:form" {
  harm = "wrong-data",
  matters = "The server gets no value for the fields that the user left as they were.",
  mend = "Fill each field that has no value with its default before the answer is sent.",
}

advice "elicitation:mode:absent-is-form" {
  harm = "outage",
  matters = "Forms from servers that name no mode, as all older ones do, are not shown.",
  mend = "Take a missing mode for form.",
}

advice "elicitation:mode:undeclared-32602" {
  harm = "compatibility",
  matters = "The application is handed a kind of request that it was not written for, or the server gets a "
    .. "misleading answer.",
  mend = "Check the mode against what was declared before the handler is called, and answer with "
    .. "-32602.",
}

advice "elicitation:request" {
  harm = "outage",
  matters = "Clients refuse the elicitation or cannot show it, so the call fails.",
  mend = "Send a message with either a flat requestedSchema of strings, numbers, booleans and choices, "
    .. "or the mode url and an absolute URL. At 2025-11-25 that also needs an elicitationId.",
}

advice "elicitation:request:declared-mode" {
  mend = "Check the client's elicitation capability for the mode first, and do without or fail clearly "
    .. "if it is not there.",
}

advice "elicitation:request:fields-intact" {
  harm = "wrong-data",
  matters = "The user is shown a form without its defaults or its choices.",
  mend = "Pass requestedSchema on as it was written.",
}

advice "elicitation:required" {
  harm = "compatibility",
  matters = "The host does not offer the user the URL to visit, so the call cannot go on.",
  mend = "Let the error leave the tool as JSON-RPC error -32042, with data.elicitations, and use that "
    .. "code for nothing else.",
}

advice "elicitation:url" {
  harm = "security",
  matters = "A server can make the user's machine call any address, and a link for one use is spent before "
    .. "the user sees it.",
  mend = "Show the URL and wait for consent. Fetch no preview and no icon.",
}

advice "input:request:answered" {
  harm = "outage",
  matters = "A tool that asks for input hangs or fails.",
  mend = "Keep reading while a call is under way, hand the server's request to its handler, and send "
    .. "the answer.",
}

advice "input:request:completes-call" {
  harm = "outage",
  matters = "The user answers, and the call still hangs.",
  mend = "Keep reading while the tool waits, and wake it on an error from the client as well as on a "
    .. "result.",
}

advice "mrtr:capability" {
  harm = "diagnosis",
  matters = "The host cannot tell the user which capability the tool needs.",
  mend = "Answer with -32021 and data.requiredCapabilities, and on HTTP with status 400.",
}

advice "mrtr:responses:asks-again mrtr:responses:ignores-surplus" {
  harm = "compatibility",
  matters = "A client that answers in steps, or sends more than was asked for, loses the call.",
  mend = "Take the keys that you need from inputResponses, overlook the rest, and ask again for those "
    .. "that are missing.",
}

advice "mrtr:responses:malformed-error mrtr:responses:validated" {
  harm = "wrong-data",
  matters = "The tool may take something that is no answer for the user's word.",
  mend = "Validate inputResponses, each answer in it and requestState before the tool sees them, and "
    .. "answer bad ones with -32602.",
}

advice "mrtr:result" {
  harm = "outage",
  matters = "The client cannot answer, so the call fails.",
  mend = "Return input_required only from tools/call, prompts/get and resources/read, with a state or "
    .. "with requests under distinct keys, each of a kind that this request declared.",
}

advice "mrtr:retry" {
  harm = "outage",
  matters = "The server cannot take up the call where it left off, so tools that ask for input fail.",
  mend = "Repeat the original request under a new id, with each answer under its key, and with "
    .. "requestState only if the last result had one.",
}

advice "mrtr:retry:echoes-state" {
  mend = "Copy requestState into the retry as it is, an empty one too. Do not decode, trim or parse it.",
}

advice "mrtr:retry:no-leak" {
  harm = "security",
  matters = "What the user answered for one call is sent with another.",
  mend = "Keep the state and the answers with the one call, and copy its params before adding to them.",
}

advice "mrtr:round" {
  harm = "outage",
  matters = "A call that asks for input never completes, or one that was abandoned holds up others.",
  mend = "Keep nothing waiting between rounds: put what is needed into requestState, and treat the "
    .. "retry as a new request.",
}

advice "mrtr:state" {
  harm = "security",
  matters = "A client can forge or reuse the state, and so skip a confirmation or repeat an action.",
  mend = "Sign or encrypt requestState together with the tool, its arguments and the caller. Record on "
    .. "the server that one for a single use is spent.",
}

advice "roots:changes:announced" {
  harm = "wrong-data",
  matters = "The server goes on working in folders that the user has closed, and misses new ones.",
  mend = "Send notifications/roots/list_changed after each change, or do not declare listChanged.",
}

advice "roots:changes:tolerated" {
  harm = "outage",
  matters = "The server stops working when the user opens another folder.",
  mend = "Overlook the notification, or ask for the roots without blocking the reading of messages.",
}

advice "roots:list:declared-only sampling:tools:declared-only sampling:context:declared-only" {
  harm = "outage",
  matters = "A client without that capability refuses the request or never answers, so the call fails.",
  mend = "Check the client's capabilities before asking, and do without if it is not there.",
}

advice "roots:list:file-uris" {
  harm = "outage",
  matters = "Servers refuse the list, or do not find the folder.",
  mend = "Turn each path into a file:// URI with the platform's function for that.",
}

advice "roots:list:unsupported-32601" {
  harm = "diagnosis",
  matters = "The server cannot tell a client without roots from one that failed.",
  mend = "Answer roots/list with -32601 when there is no handler.",
}

advice "sampling:context:avoided" {
  harm = "convention",
  matters = "Clients may overlook includeContext, so the model lacks what the server counted on.",
  mend = "Leave includeContext out, and put what is needed into the messages.",
}

advice "sampling:messages:not-retained" {
  harm = "security",
  matters = "What one request said gets into the answer to another.",
  mend = "Build the model's input from the messages of this request alone.",
}

advice "sampling:messages:role-and-content" {
  harm = "outage",
  matters = "The other side refuses the message, so the sampling fails.",
  mend = "Give each message the role user or assistant, and content. A system prompt goes in "
    .. "systemPrompt.",
}

advice "sampling:messages:validated sampling:tools:unbalanced-32602" {
  harm = "diagnosis",
  matters = "A malformed conversation gets as far as the model or the tool, and fails there with a less "
    .. "clear error.",
  mend = "Validate roles, content, and the pairing of tool uses with results before the handler is "
    .. "called, and refuse with -32602.",
}

advice "sampling:tools:declared" {
  harm = "compatibility",
  matters = "The application samples without the tools that it was given, and the server takes that for "
    .. "the model's choice.",
  mend = "Refuse a request with tools or toolChoice unless sampling.tools was declared.",
}

advice "sampling:tools:loop-bounded" {
  harm = "waste",
  matters = "The loop runs, and spends the user's tokens, until someone stops it.",
  mend = "Count the rounds, and end the loop at a limit.",
}

advice "sampling:tools:results-alone sampling:tools:uses-answered" {
  harm = "outage",
  matters = "Model APIs refuse such a conversation, so the sampling fails.",
  mend = "Follow each message of tool uses with one user message that has a result for each, and "
    .. "nothing else.",
}
