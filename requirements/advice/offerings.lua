-- Advice on tools, prompts, resources, their schemas and their listings.

advice "tools:call:failure-in-result" {
  harm = "diagnosis",
  matters = "Hosts may keep a protocol error from the model, which then cannot correct its call.",
  mend = "Catch the tool's exception, and return its message as content with isError: true.",
}

advice "tools:call:malformed-is-protocol-error tools:call:unknown-is-protocol-error" {
  harm = "diagnosis",
  matters = "The host takes it for a tool that ran and failed, and cannot tell that its request or its "
    .. "list of tools is wrong.",
  mend = "Check the name and the form of the arguments before the tool's own handling of errors, and "
    .. "answer with -32602.",
}

advice "tools:call:applies-whole-schema tools:call:validates-arguments" {
  harm = "wrong-data",
  matters = "A model's mistaken call is run with a missing or wrong value, and reported as a success.",
  mend = "Validate the arguments against the tool's inputSchema before it runs, and say what is wrong "
    .. "with isError: true.",
}

advice "tools:capability prompts:capability:declared resources:capability completion:capability" {
  harm = "outage",
  matters = "Hosts ask only for what is declared, so users never see this feature.",
  mend = "Add the capability to the result of initialize and of server/discover.",
}

advice "tools:content:delivered" {
  harm = "wrong-data",
  matters = "A part of the tool's result, such as an image or a link, does not reach the model as it was "
    .. "made.",
  mend = "Handle every type of content block that the revision has, and pass each on with all its "
    .. "members.",
}

advice "tools:content:embedding-declares-resources" {
  harm = "convention",
  matters = "A host cannot read or subscribe to the resource that it was given.",
  mend = "Declare the resources capability, and serve the URIs that tools embed.",
}

advice "tools:content:well-encoded prompts:content resources:read:blob-base64" {
  harm = "outage",
  matters = "Clients cannot decode or place the content, and some refuse the whole result.",
  mend = "Encode bytes in standard Base64 with padding and no data: prefix. Give a media type like "
    .. "image/png, and an absolute URI.",
}

advice "prompts:content:embedded-media-type" {
  harm = "convention",
  matters = "A host has to guess how to show the resource.",
  mend = "Give mimeType as type/subtype, such as text/plain.",
}

advice "tools:list:same-for-all prompts:list:same-for-all resources:list:same-for-all" {
  harm = "wrong-data",
  matters = "Clients and gateways cache the list, and so show one that does not hold for them.",
  mend = "Let the list depend only on the caller's credentials, not on the connection or on earlier "
    .. "calls.",
}

advice "tools:list:served prompts:list:answered resources:list:answered completion:complete" {
  harm = "outage",
  matters = "Hosts call the method because it is declared, and some give up on the whole server when that "
    .. "fails.",
  mend = "Answer with a list, which may be empty, or take the capability out.",
}

advice "tools:list:stable-order" {
  harm = "waste",
  matters = "The model's prompt differs each time, so its cache misses and calls cost more.",
  mend = "Sort the tools, or keep them in an ordered collection.",
}

advice "tools:name:case-sensitive tools:name:unique" {
  harm = "wrong-data",
  matters = "A call can run another tool than the one that was meant.",
  mend = "Give each tool a name of its own, and look names up exactly as they are.",
}

advice "tools:name:well-formed" {
  harm = "compatibility",
  matters = "Some hosts and model APIs refuse the tool, or the whole list.",
  mend = "Rename the tool with letters, digits, underscores and hyphens, and put the readable name in "
    .. "title.",
}

advice "tools:result:fits-output-schema" {
  harm = "outage",
  matters = "Clients that validate results fail the call, although the tool did its work.",
  mend = "Return structuredContent that fits outputSchema on every success, or correct the schema.",
}

advice "tools:result:text-copy" {
  harm = "compatibility",
  matters = "With a host that reads only content, the model does not get the data.",
  mend = "Add a text block that has structuredContent as JSON.",
}

advice "tools:result:validated" {
  harm = "wrong-data",
  matters = "The application works on with data that lacks the promised form.",
  mend = "Keep each tool's outputSchema from the listing, and validate structuredContent against it.",
}

advice "prompts:capability:respected" {
  harm = "compatibility",
  matters = "A server without prompts answers with an error, which the user may see as a failed "
    .. "connection.",
  mend = "List prompts only if the server declares them.",
}

advice "prompts:get:as-listed" {
  harm = "outage",
  matters = "A user who fills in only what is marked as required cannot use the prompt.",
  mend = "Mark each argument that the prompt needs with required: true, and give the others a default.",
}

advice "prompts:get:gives-messages" {
  harm = "outage",
  matters = "Clients refuse the result, so the prompt cannot be used.",
  mend = "Return messages, each with the role user or assistant and one content object, not a list or a "
    .. "string.",
}

advice "prompts:get:standard-errors" {
  harm = "diagnosis",
  matters = "A host cannot tell the user's mistake from a fault of the server.",
  mend = "Answer an unknown prompt or a missing argument with -32602, and a failure with -32603.",
}

advice "prompts:get:validates-arguments" {
  harm = "wrong-data",
  matters = "The model gets a prompt with a hole or a wrong value in it.",
  mend = "Check that each required argument is there and is a string, and otherwise answer with -32602.",
}

advice "resources:annotations" {
  harm = "compatibility",
  matters = "Clients that validate annotations refuse the whole result.",
  mend = "Keep priority from 0 to 1, audience to user and assistant, and lastModified like "
    .. "2026-01-31T12:00:00Z.",
}

advice "resources:read:accepts-32002" {
  harm = "diagnosis",
  matters = "With an older server, the application cannot tell a missing resource from a failure.",
  mend = "Treat -32002 from resources/read as you do -32602.",
}

advice "resources:read:as-listed" {
  harm = "wrong-data",
  matters = "A host offers a resource that cannot be opened, or misjudges its type or its size.",
  mend = "Look a resource up by its URI exactly as it is listed. Take its type from one place, and count its "
    .. "size in bytes, before Base64.",
}

advice "resources:template:any-value" {
  harm = "wrong-data",
  matters = "Some values give no resource, or that of another value.",
  mend = "Match the URI as it came, with any characters but the delimiters, and then decode each value once.",
}

advice "resources:read:failure-32603" {
  harm = "diagnosis",
  matters = "A client cannot tell a fault of the server from a resource that is not there.",
  mend = "Answer an exception in the handler with -32603.",
}

advice "resources:read:missing-32002 resources:read:missing-32602" {
  harm = "diagnosis",
  matters = "A client cannot tell a missing resource from other failures by the code.",
  mend = "Answer an unknown URI with -32002 in a legacy session, and with -32602 from 2026-07-28 on.",
}

advice "resources:read:gives-contents" {
  harm = "outage",
  matters = "Clients refuse the result, so the resource cannot be read.",
  mend = "Return contents as a list, each item with its uri and either text or blob.",
}

advice "resources:read:missing-never-empty resources:read:template-never-empty resources:read:validates-uri" {
  harm = "wrong-data",
  matters = "A mistyped or deleted resource looks like one that exists.",
  mend = "Parse the URI and look it up, and answer with an error if either fails.",
}

advice "resources:read:stays-in-root" {
  harm = "security",
  matters = "A client, or a model that was talked into it, can read any file that the server can.",
  mend = "Decode the path, resolve it with its links, and only then check that it is inside the served "
    .. "folder.",
}

advice "resources:template resources:uri" {
  harm = "compatibility",
  matters = "Clients that parse it refuse the entry or the whole list, or ask for another URI.",
  mend = "Begin it with a scheme, and percent-encode spaces and other such characters. In a template, "
    .. "write variables like {name}.",
}

advice "completion:request" {
  harm = "diagnosis",
  matters = "A host cannot tell its own mistake from there being nothing to suggest.",
  mend = "Check the reference and the argument, and answer a bad or unknown one with -32602. Without "
    .. "the capability, answer with -32601.",
}

advice "completion:result:counts-agree" {
  harm = "wrong-data",
  matters = "A host shows a wrong number of matches, or takes a part of them for all.",
  mend = "Count the matches before you cut them to 100, and set hasMore if you cut any.",
}

advice "completion:result" {
  harm = "compatibility",
  matters = "Clients that validate the result refuse it, so the user gets no suggestions.",
  mend = "Send the first 100 values, with hasMore: true.",
}

advice "schema:composition" {
  harm = "security",
  matters = "One small schema from a peer keeps the process busy, and stops all its other work.",
  mend = "Bound the depth and the number of subschemas before validating, or validate under a time "
    .. "limit.",
}

advice "schema:constructs" {
  harm = "compatibility",
  matters = "A tool with such a schema cannot be used, and may take the whole list with it.",
  mend = "Keep schemas as plain JSON, not in a type that knows only some keywords.",
}

advice "schema:definition:preserved" {
  harm = "compatibility",
  matters = "The other side gets another schema than the author wrote, which may allow other values.",
  mend = "Pass the schema on as plain JSON, without rewriting it.",
}

advice "schema:definition:references-resolve schema:definition:valid" {
  harm = "outage",
  matters = "Hosts and model APIs that compile the schema refuse the tool, and some the whole request.",
  mend = "Correct the keyword that is named. Check the schema against its meta-schema, and ship "
    .. "each definition that a $ref names.",
}

advice "schema:dialect" {
  harm = "wrong-data",
  matters = "Keywords are overlooked or misread, so wrong values pass and right ones are refused.",
  mend = "Choose the validator by $schema, take 2020-12 if there is none, and give an error for a "
    .. "dialect that you do not have.",
}

advice "schema:dialect:recommended" {
  harm = "compatibility",
  matters = "Clients need only support 2020-12, and one that has nothing else refuses the tool.",
  mend = "Have the schema generator write 2020-12, or leave $schema out if the schema means the same "
    .. "there.",
}

advice "schema:reference:not-fetched" {
  harm = "security",
  matters = "A peer's schema can make this program send requests to any address, also inside its network.",
  mend = "Turn off the validator's loading of remote references.",
}

advice "schema:reference:unresolved-rejected" {
  harm = "wrong-data",
  matters = "Values pass as valid although they were never checked.",
  mend = "Make a reference that cannot be resolved an error of the validation.",
}

advice "pagination:cursor pagination:pages" {
  role = "client",
  harm = "wrong-data",
  matters = "The user sees only some of the server's tools, prompts or resources.",
  mend = "Ask again for as long as a result has nextCursor, even an empty one or on an empty page, and "
    .. "send it back untouched.",
}

advice "pagination:pages:bounded" {
  harm = "outage",
  matters = "A server whose cursors go round hangs the client, and fills its memory.",
  mend = "Stop with an error at a cursor that was seen before, or after a fixed number of pages.",
}

advice "pagination:cursor:invalid-32602" {
  harm = "diagnosis",
  matters = "A client with a stale or mangled cursor is not told, and may take the first page for a later "
    .. "one.",
  mend = "Answer a cursor that you did not give out with -32602. If you never paginate, that is any "
    .. "cursor.",
}

advice "pagination:cursor:stable pagination:listing" {
  harm = "wrong-data",
  matters = "Clients miss entries, or get them twice.",
  mend = "Page through the entries in a fixed order, with a cursor that holds the position and is not "
    .. "used up.",
}

advice "pagination:listing:ends" {
  harm = "outage",
  matters = "A client that gathers all pages never finishes.",
  mend = "Have each cursor point past its page, and leave nextCursor out of the last.",
}

advice "caching:hints" {
  harm = "outage",
  matters = "Clients that validate results refuse this one.",
  mend = "Give each complete result of discovery, a listing or a read a whole ttlMs of 0 or more, and a "
    .. "cacheScope of public or private.",
}

advice "caching:hints:valid-if-early" {
  harm = "compatibility",
  mend = "Leave ttlMs and cacheScope out of a legacy session's results, or give them valid values.",
}

advice "caching:hints:none-on-interim" {
  harm = "wrong-data",
  matters = "A cache may keep the request for input, and serve it in place of the result.",
  mend = "Add ttlMs and cacheScope only to complete results.",
}

advice "caching:hints:one-scope-for-all-pages" {
  harm = "security",
  matters = "A shared cache may give a part of one user's listing to another.",
  mend = "Choose cacheScope once for the whole listing: private if any page is.",
}

advice "caching:key" {
  harm = "wrong-data",
  matters = "The application gets the result of another request.",
  mend = "Key the cache by method and params, and store nothing that a request with inputResponses or "
    .. "requestState brought.",
}

advice "caching:notification caching:pages caching:ttl:stale-is-refetched" {
  harm = "wrong-data",
  matters = "The user works with a list or a resource that has since changed.",
  mend = "Keep an expiry for each page, and take a ttlMs that is absent or not positive for expired. "
    .. "Drop the listing on a change notification or a refused cursor.",
}

advice "caching:scope" {
  harm = "security",
  matters = "One user is shown another's private data.",
  mend = "Make the credentials a part of the key of each private result.",
}

advice "caching:ttl" {
  harm = "waste",
  matters = "Idle clients keep the server busy, also while it is in trouble.",
  mend = "Fetch an expired result only when it is needed. If you do poll, wait longer after each "
    .. "failure.",
}
