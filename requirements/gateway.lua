-- What passes through a gateway (docs/gateways.md). The specification says little of intermediaries, so most
-- of this is policy, and is judged by default because what breaks it breaks real users.

---@param id string
---@return fun(fields: table)
local function must(id)
  return function(fields)
    requirement(id)(values.merge({ added = 3, level = "MUST", role = "gateway" }, fields))
  end
end

---@param id string
---@return fun(fields: table)
local function policy(id)
  return function(fields)
    must(id)(values.merge({ level = "POLICY", profile = "gateway", by_default = 3 }, fields))
  end
end

policy "gateway:request:unchanged" {
  page = "server/tools#calling-tools",
  summary = "The arguments of a request reach the upstream as the client sent them.",
  reading = "Here and in the other requirements for gateways, members may be added, ids and progress tokens "
    .. "rewritten, and tools, prompts and resources renamed.",
  harm = "wrong-data",
  matters = "The upstream acts on other arguments than the client gave.",
  mend = "Forward params as they came, and replace only the name.",
}

policy "gateway:result:unchanged" {
  page = "server/tools#tool-result",
  summary = "The result of a tool, a prompt or a resource reaches the client as the upstream sent it.",
  harm = "wrong-data",
  matters = "The client gets less than the upstream answered, or something else.",
  mend = "Return the upstream's result itself, and do not build another from parts of it.",
}

policy "gateway:error:unchanged" {
  page = "basic/index#responses",
  summary = "An error reaches the client as an error, with its code, its message and its data.",
  reading = "Words may be put around the message.",
  harm = "diagnosis",
  matters = "A client cannot tell one failure from another, nor act on the error's data.",
  mend = "Answer with the upstream's error object, and keep your own errors for your own failures.",
}

policy "gateway:meta:unchanged" {
  page = "basic/index",
  summary = "A third party's keys in _meta pass through, in requests, results and definitions.",
  harm = "compatibility",
  matters = "Extensions and tracing that work without the gateway stop working behind it.",
  mend = "Copy _meta in both directions, and replace only the keys that belong to one hop.",
}

policy "gateway:members:unknown-kept" {
  page = "basic/index",
  summary = "Members that the gateway does not know pass through, in requests, results and definitions.",
  harm = "compatibility",
  matters = "Whatever a later revision or an extension adds is lost until the gateway is updated.",
  mend = "Forward the JSON that came, or parse it with types that keep unknown members.",
}

policy "gateway:numbers:exact" {
  page = "basic/index",
  summary = "Integers of up to 64 bits pass through with all their digits.",
  harm = "wrong-data",
  matters = "An id or an amount beyond 2^53 arrives as another number, and nobody is told.",
  mend = "Forward the text of the message, or parse it with a JSON reader that keeps large integers.",
}

policy "gateway:listing:unchanged" {
  page = "server/tools#listing-tools",
  summary = "Each tool, prompt and resource on each of the upstream's pages is listed, with its schemas, "
    .. "arguments and annotations.",
  reading = "Words may be put around a description.",
  harm = "wrong-data",
  matters = "Clients miss part of what the upstream offers, or call it by the wrong schema.",
  mend = "Follow nextCursor to the end or pass it on, and copy each definition whole.",
}

policy "gateway:listing:refreshed" {
  page = "server/tools#list-changed-notification",
  needs = { "tools.listChanged" },
  summary = "Once the gateway has announced that the tools have changed, its listing has the change.",
  harm = "wrong-data",
  matters = "A client that is told to list again gets the old list, and keeps it.",
  mend = "Drop or refresh the cached listing before you pass the notification on.",
}

must "gateway:state:returned" {
  since = "2026-07-28",
  statements = { "basic/patterns/mrtr#client-requirements-basic-workflow/2" },
  summary = "When the client retries, the upstream gets back exactly the requestState that it gave.",
  reading = "The gateway is the upstream's client. It may give its own client another state.",
  trigger = "a modern upstream",
  harm = "outage",
  matters = "No call that takes a second round can finish.",
  mend = "Pass input_required results on, and forward requestState as an opaque string.",
}

policy "gateway:input:relayed" {
  page = "client/sampling",
  summary = "If the gateway declares elicitation, sampling or roots upstream, such a request reaches the "
    .. "client, and the answer reaches the upstream.",
  harm = "outage",
  matters = "A tool that asks for input fails or hangs behind the gateway.",
  mend = "Relay input requests and their answers, or do not declare the capability upstream.",
}

policy "gateway:progress:relayed" {
  page = "2025-11-25/basic/utilities/progress",
  summary = "The upstream's progress reaches the client that asked for it, under that client's token.",
  harm = "compatibility",
  matters = "A long call shows no progress, and times out where progress would have kept it alive.",
  mend = "Send a progress token upstream, and map each notification back to the client's token.",
}

policy "gateway:stream:not-buffered" {
  page = "basic/index#notifications",
  summary = "A notification is passed on when it comes, and not held until the response.",
  harm = "outage",
  matters = "Progress comes when it is no longer of use, and a subscription never delivers.",
  mend = "Write and flush each event as it is read, and turn off response buffering.",
}

policy "gateway:stream:end-relayed" {
  page = "basic/index#responses",
  summary = "A response's stream ends after the response, and a subscription that the upstream ends is ended "
    .. "or renewed.",
  trigger = "an event stream in front, or a modern subscription",
  harm = "wrong-data",
  matters = "The client goes on waiting on a stream on which nothing will come again.",
  mend = "End the client's stream when the upstream's ends, or subscribe again.",
}

policy "gateway:cancellation:relayed" {
  page = "2025-11-25/basic/utilities/cancellation",
  summary = "When the client cancels a request, the gateway cancels that request upstream, and no other.",
  reading = "It does so in the upstream's way: by closing the stream on modern HTTP, and otherwise with "
    .. "notifications/cancelled.",
  harm = "waste",
  matters = "The upstream goes on with work, and side effects, that the user has called off.",
  mend = "Tie the upstream request to the client's, and cancel it under the id that the upstream knows.",
}

policy "gateway:subscription:relayed" {
  page = "server/resources#subscriptions",
  summary = "Each kind of change that the gateway declares reaches a client that has subscribed to it.",
  trigger = "a gateway that declares listChanged or subscribe",
  harm = "wrong-data",
  matters = "Clients trust the declaration, do not poll, and keep stale lists and resources.",
  mend = "Subscribe upstream and relay the notifications, or leave out listChanged and subscribe.",
}

must "gateway:clients:own-answers" {
  transport = "http",
  page = "basic/index#responses",
  summary = "Two clients that use the same request id each get their own response, and neither can cancel the "
    .. "other's request.",
  harm = "security",
  matters = "One user gets another's data, or ends another's call.",
  mend = "Give each upstream request an id of your own, and map it back to its client and that client's id.",
}

must "gateway:clients:own-notifications" {
  transport = "http",
  page = "basic/index#notifications",
  summary = "The progress, log messages, input requests and resource updates that are for one client reach no "
    .. "other, even if both use the same progress token.",
  trigger = "a gateway that passes on one of those",
  harm = "security",
  matters = "One user sees what another is doing, or is asked another's question.",
  mend = "Give each upstream request a token of your own, and send nothing to a client unless you know that it "
    .. "is that client's.",
}

must "gateway:cache:private-not-shared" {
  transport = "http",
  statements = { "server/utilities/caching#cache-scope-field/1" },
  page = "2026-07-28/server/utilities/caching#cache-scope-field",
  summary = "A result whose cacheScope is private is not given to a client with another access token.",
  trigger = "a modern upstream",
  harm = "security",
  matters = "One user reads what the upstream answered to another.",
  mend = "Make the client's credentials part of the cache key, or cache only what is public.",
}

policy "gateway:capability:carried" {
  page = "2025-11-25/basic/lifecycle#capability-negotiation",
  summary = "Whatever the gateway declares, to its client or to its upstream, works through it.",
  harm = "compatibility",
  matters = "A peer uses a feature that it was promised, and fails.",
  mend = "Declare only what the other side has declared and you relay.",
}

must "gateway:headers:mismatch-refused" {
  since = "2026-07-28",
  transport = "http",
  statements = { "basic/transports/streamable-http#server-validation/6" },
  summary = "A request whose routing headers disagree with its body gets an HTTP error status.",
  reading = "The gateway may refuse it, or pass it on as it is for the upstream to refuse.",
  harm = "security",
  matters = "A caller passes a rule on Mcp-Name or Mcp-Method with one name, and runs another.",
  mend = "Compare the headers with the body before you drop or rewrite them, and answer 400.",
}

must "gateway:headers:params-forwarded" {
  since = "2026-07-28",
  transport = "http",
  needs = { "http-upstream" },
  statements = { "basic/transports/streamable-http#server-behavior-for-custom-headers/1" },
  summary = "Mcp-Param headers reach the upstream.",
  reading = "One that no tool declares has to if other unknown headers do. A gateway that forwards none ends "
    .. "the request and makes another, and has to send only those that the tool declares.",
  harm = "outage",
  matters = "The upstream refuses each call of a tool that has x-mcp-header, or it is routed wrongly.",
  mend = "Forward every header whose name begins with Mcp-Param-.",
}

must "gateway:token:not-forwarded" {
  since = "2025-06-18",
  transport = "http",
  statements = {
    "2026-07-28/basic/authorization/security-considerations#access-token-privilege-restriction/5",
    "2025-11-25/basic/authorization#access-token-privilege-restriction/5",
  },
  summary = "The client's access token does not reach the upstream.",
  reading = "A reverse proxy that serves the upstream's protected resource metadata is part of that resource, "
    .. "and the token is the upstream's own. Credentials given with --header are always the gateway's.",
  harm = "security",
  matters = "The upstream can act as the user at the gateway, and takes a token that was not issued for it.",
  mend = "Remove Authorization from what you forward, and use a token of your own upstream.",
}

policy "gateway:failure:reported" {
  page = "basic/index#responses",
  summary = "When the upstream dies, the call that was under way and the next one both end in an error.",
  reading = "An error, a tool result with isError, an HTTP error status, and the end of the stream or of the "
    .. "process all count.",
  harm = "outage",
  matters = "The client waits for ever, or takes the failure for a success.",
  mend = "When the upstream's connection or process ends, answer each pending request with an error.",
}

policy "gateway:hang:reported" {
  page = "2025-11-25/basic/lifecycle#timeouts",
  settings = { gateway_timeout_ms = 0 },
  summary = "When the upstream never answers, the call ends in an error once the gateway's timeout has passed.",
  reading = "A gateway may leave timeouts to its client. So silence breaks this only if gateway_timeout_ms "
    .. "says how long the gateway is meant to wait.",
  harm = "outage",
  matters = "A hung upstream ties up clients and connections for ever.",
  mend = "Give each upstream request a timeout, and answer with an error when it runs out.",
}
