-- Advice on cancellation, progress, logging and notifications of changes.

advice "cancellation:initialize" {
  harm = "compatibility",
  matters = "The server is left with a handshake that is half done.",
  mend = "Close the connection when initialize takes too long, and send no cancellation.",
}

advice "cancellation:notice:invalid-is-ignored cancellation:race" {
  harm = "outage",
  matters = "A cancellation that comes a moment too late, as they often do, breaks other calls or the "
    .. "connection.",
  mend = "Look the id up among the requests under way, and do nothing if it is not there. Drop a "
    .. "response that nobody waits for.",
}

advice "cancellation:notice" {
  harm = "compatibility",
  matters = "The peer overlooks the notice, or stops another request than was meant.",
  mend = "Send notifications/cancelled only for a request of your own that is still open, with its id "
    .. "unchanged. A modern server sends it only to end a subscription.",
}

advice "cancellation:response" {
  harm = "wrong-data",
  matters = "The application gets the result of a call that it gave up, perhaps in place of another's.",
  mend = "Forget a request when it is cancelled, and drop a response with an unknown id.",
}

advice "cancellation:signal cancellation:timeout:cancels" {
  harm = "waste",
  matters = "The server goes on with work that the user has given up, with all its effects.",
  mend = "When a call is aborted or times out, send notifications/cancelled. On HTTP at 2026-07-28, "
    .. "close its stream instead.",
}

advice "cancellation:timeout" {
  harm = "outage",
  matters = "A call to a server that is stuck never ends.",
  mend = "Give each request a timer that the caller can set, with an upper bound that progress does not "
    .. "move.",
}

advice "cancellation:work" {
  harm = "waste",
  matters = "Work that the user has cancelled goes on, or is still answered.",
  mend = "Keep an abort signal for each request by its id, 0 included. Pass it to the handler, and send "
    .. "nothing more for the request once it has fired.",
}

advice "cancellation:work:disconnect-cancels" {
  mend = "Fire the handler's abort signal when the connection of its request closes.",
}

advice "progress:report" {
  harm = "compatibility",
  matters = "The user's progress bar stalls or jumps, and some peers report an error.",
  mend = "Report only if the request has a progressToken, with that very value, with rising numbers, "
    .. "and all before the response.",
}

advice "progress:report:delivered-before-result" {
  harm = "compatibility",
  matters = "The user misses the last steps, or sees an error on a call that worked.",
  mend = "Hand notifications and responses to the application in the order in which they came.",
}

advice "progress:report:any-token" {
  harm = "diagnosis",
  matters = "Some calls show no progress, such as the first of a client that counts from 0, and may time out.",
  mend = "Test whether the token is present and not whether it is true, and forget it when its request ends.",
}

advice "progress:token" {
  harm = "compatibility",
  matters = "Progress does not show, or shows on the wrong call.",
  mend = "Give each request that wants progress a string or integer token of its own, route reports by "
    .. "it, and drop those for an unknown one.",
}

advice "progress:token:accepted" {
  harm = "outage",
  matters = "Calls fail from hosts that ask for progress.",
  mend = "Allow _meta in the params of every request, with a progressToken that is a string or an "
    .. "integer.",
}

advice "logging:capability" {
  harm = "compatibility",
  matters = "Clients do not expect the messages, and may drop them.",
  mend = "Declare the logging capability, or log to standard error.",
}

advice "logging:level:accepted" {
  harm = "compatibility",
  matters = "A host that sets the level as it connects gets an error, and may give up.",
  mend = "Take all eight levels, from debug to emergency, or do not declare logging.",
}

advice "logging:level:filters logging:message:only-when-asked" {
  harm = "waste",
  matters = "The client is sent log messages that it did not ask for.",
  mend = "Compare each message's level with that of the session or the request before sending. At "
    .. "2026-07-28, send none for a request without a level.",
}

advice "logging:level:lets-through" {
  harm = "diagnosis",
  matters = "The client misses log messages that it asked for.",
  mend = "Send each message that is at least as severe as the level that was last asked for.",
}

advice "logging:level:unknown-32602" {
  harm = "diagnosis",
  matters = "A client that misspells a level is not told that the mistake is its own.",
  mend = "Answer a level that is not one of the eight with -32602.",
}

advice "logging:message:any-data-tolerated" {
  harm = "outage",
  matters = "A call fails because the server logged something.",
  mend = "Take any JSON value as data, and each of the eight levels.",
}

advice "logging:message:no-credentials" {
  harm = "security",
  matters = "The credentials end up in the host's logs, and perhaps before the model.",
  mend = "Do not log headers or whole requests, or mask them first.",
}

advice "logging:message:on-own-stream" {
  harm = "diagnosis",
  matters = "The message is lost, or put down to another call.",
  mend = "Log through the context of the request, and write the messages out before its response.",
}

advice "subscriptions:changes subscriptions:resources:updates-delivered" {
  role = "server",
  harm = "wrong-data",
  matters = "Hosts go on showing the old list or content until the user reconnects.",
  mend = "After each change, notify every session and subscription that listens for it, or do not "
    .. "declare that you will.",
}

advice "subscriptions:changes:declared-only" {
  harm = "compatibility",
  matters = "Hosts listen only for what is declared, and so may miss the change.",
  mend = "Declare listChanged or subscribe for each kind of change that you announce.",
}

advice "subscriptions:changes:reach-application subscriptions:changes:keep-arriving" {
  harm = "wrong-data",
  matters = "The user goes on seeing the old list or content.",
  mend = "Hand each change notification to the application's handler, from whichever stream it comes.",
}

advice "subscriptions:listen:client" {
  harm = "wrong-data",
  matters = "The application believes that it will hear of changes, and goes on with stale data.",
  mend = "Track each subscription by its listen request's id, and tell the application what was "
    .. "acknowledged, and when and how it ended.",
}

advice "subscriptions:listen:client:listens-after-reconnect" {
  mend = "Send subscriptions/listen again on each new process.",
}

advice "subscriptions:listen:server" {
  harm = "wrong-data",
  matters = "Clients cannot match the messages with their subscription, and so miss changes or its end.",
  mend = "Write the acknowledgment before the subscription is added to the listeners. Tag it, each "
    .. "notification and the final result with the listen request's id.",
}

advice [[
  subscriptions:listen:server:acknowledges-subset subscriptions:listen:server:honours-filter
  subscriptions:listen:server:silent-after-abort subscriptions:resources:subscribed-only
]] {
  harm = "waste",
  matters = "The client is told of changes that it did not ask for, or no longer wants.",
  mend = "Store what each subscriber asked for, check it before each notification, and remove it when "
    .. "the subscriber leaves.",
}

advice "subscriptions:listen:server:acknowledges-truly" {
  harm = "wrong-data",
  matters = "A client waits for changes that never come, or overlooks those that do.",
  mend = "Build the acknowledgment from the filter that you apply, and do not repeat the request's.",
}

advice "subscriptions:listen:server:signals-end" {
  matters = "The client cannot tell a planned end from a lost connection.",
  mend = "Send the listen request's result, or notifications/cancelled, before closing.",
}

advice "subscriptions:listen:server:survives-abort" {
  harm = "outage",
  matters = "One client that goes away breaks the server for the others.",
  mend = "Remove just that subscription when it is aborted, and catch errors of writing to it.",
}

advice "subscriptions:resources:subscribe-served" {
  harm = "outage",
  matters = "Hosts subscribe because it is declared, and get an error.",
  mend = "Handle resources/subscribe and resources/unsubscribe, or do not declare subscribe.",
}

advice "recovery" {
  harm = "wrong-data",
  matters = "After a subscription has ended, the user goes on with lists that are out of date.",
  mend = "Keep one subscription for both lists. When it ends, wait, listen again, and fetch both lists "
    .. "once that is acknowledged.",
}

advice "recovery:close recovery:reconnect" {
  harm = "waste",
  matters = "Subscriptions pile up, or traffic goes on after the user has closed the connection.",
  mend = "Let one task own the subscription and its timer, and cancel that task on closing or "
    .. "reconnecting.",
}

advice "recovery:listen:backs-off recovery:refusal" {
  harm = "waste",
  matters = "The host floods a server that is down or cannot listen.",
  mend = "Wait before each new attempt, and stop for good on -32601 or with a legacy server.",
}
