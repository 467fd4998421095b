-- Advice on discovery, the handshake, and the two eras.

advice "lifecycle:discover:answered" {
  harm = "outage",
  matters = "Modern clients cannot learn what the server speaks, and fall back or fail to connect.",
  mend = "Answer server/discover with supportedVersions and capabilities.",
}

advice "lifecycle:discover" {
  role = "client",
  harm = "outage",
  matters = "The client fails to connect to a server that it could use, or uses the older protocol with a "
    .. "newer server.",
  mend = "Open with one server/discover. On a result, stay modern. On any error that is not a modern "
    .. "one, or on silence, go on with initialize and notifications/initialized.",
}

advice "lifecycle:discover:network-error-raises" {
  harm = "diagnosis",
  matters = "A passing network fault is taken for a legacy server, so the user gets the wrong error or the "
    .. "wrong protocol.",
  mend = "Fall back only on what the server answers, and hand a failed connection to the caller.",
}

advice "lifecycle:discover:no-fallback-on-modern-error" {
  harm = "diagnosis",
  matters = "The user sees a refused initialize, and not the error that says what the server wants.",
  mend = "Hand -32020 and -32021 to the caller. Only a modern server sends them.",
}

advice "lifecycle:discover:retries-exactly-once lifecycle:discover:retry-on-32022" {
  harm = "outage",
  matters = "The client gives up on a server that has a version in common with it, or keeps trying what "
    .. "cannot work.",
  mend = "On -32022, pick a version from data.supported and try once more. Fall back only if that "
    .. "version is a legacy one.",
}

advice "lifecycle:envelope:client-info-optional" {
  harm = "compatibility",
  matters = "A client that does not name itself cannot use the server.",
  mend = "Make clientInfo optional where _meta is validated.",
}

advice "lifecycle:envelope:header-matches-meta lifecycle:envelope:stamped-on-every-request" {
  harm = "outage",
  matters = "A modern server refuses the request.",
  mend = "Add the version and the capabilities to _meta where all requests pass, and set the version "
    .. "header from the same value.",
}

advice "lifecycle:envelope:ignores-identity" {
  harm = "compatibility",
  matters = "What works depends on what the peer calls itself, which it is free to choose.",
  mend = "Go by the version and the capabilities, and use the name only for display and logs.",
}

advice "lifecycle:envelope:missing-refused" {
  harm = "diagnosis",
  matters = "A client that forgot its version or capabilities is served on a guess, and fails later or "
    .. "elsewhere.",
  mend = "Before dispatch, refuse a modern request that lacks either with -32602, and on HTTP with "
    .. "status 400.",
}

advice "lifecycle:envelope:names-client lifecycle:envelope:names-server" {
  harm = "diagnosis",
  matters = "The peer's logs and displays cannot say who it is talking to.",
  mend = "Add your name and version to _meta where all messages pass.",
}

advice "lifecycle:era:both-at-once" {
  harm = "outage",
  matters = "While a client of one era is connected, those of the other fail.",
  mend = "Decide the era for each request or session, and keep it in no global.",
}

advice "lifecycle:era:modern-only-probes" {
  harm = "compatibility",
  matters = "A legacy server may run the first request under its old rules, where the user should get a "
    .. "clear error.",
  mend = "On stdio, send server/discover first, and fail if it is refused.",
}

advice "lifecycle:era:no-removed-methods lifecycle:era:no-sessions" {
  harm = "compatibility",
  matters = "It relies on what 2026-07-28 took away, and so fails with a peer that has only that revision.",
  mend = "Use sessions, GET, DELETE, ping, logging/setLevel and the other removed methods only after an "
    .. "initialize.",
}

advice "lifecycle:era:nothing-modern" {
  harm = "compatibility",
  matters = "A legacy peer that validates strictly refuses the message, or does not know the code.",
  mend = "Add the members and codes of 2026-07-28 only when the request or session is of that revision.",
}

advice "lifecycle:era:refusal-names-versions lifecycle:era:refuses-handshake" {
  harm = "diagnosis",
  matters = "The user of an older client is not told that the server needs a newer one.",
  mend = "Refuse initialize with an error that names the supported versions, and on HTTP with status "
    .. "400.",
}

advice "lifecycle:era:remembered" {
  harm = "waste",
  matters = "Later requests pay for a failed attempt in the other era.",
  mend = "Store the era with the connection once it is known.",
}

advice "lifecycle:era:restarts-after-fatal-probe" {
  harm = "compatibility",
  matters = "An older server that exits on an unknown first request cannot be used at all.",
  mend = "If the process ends during server/discover, start it again and open with initialize.",
}

advice "lifecycle:era:survives-probe" {
  harm = "outage",
  matters = "Clients that have both eras open with server/discover, and so cannot connect.",
  mend = "Answer an unknown request before initialize with an error, and keep waiting for the "
    .. "handshake.",
}

advice "lifecycle:era:untyped-result-is-complete" {
  harm = "outage",
  matters = "Every call to a legacy server fails.",
  mend = "Take a result without resultType for a complete one.",
}

advice "lifecycle:extensions" {
  harm = "compatibility",
  matters = "A peer that has other extensions than this one cannot work with it.",
  mend = "Use an extension only if both sides have declared it, and overlook those that you do not "
    .. "know.",
}

advice "lifecycle:extensions:prefixed-identifier" {
  harm = "convention",
  matters = "The identifier may clash with someone else's, and a strict peer refuses it.",
  mend = "Name the extension like com.example/name.",
}

advice "lifecycle:handshake" {
  harm = "outage",
  matters = "A peer that holds to the order of the handshake refuses the request or never answers, so "
    .. "connecting fails.",
  mend = "Keep to the order: initialize, its result, notifications/initialized. Queue every other "
    .. "request but ping until then.",
}

advice "lifecycle:handshake:initialize-shape lifecycle:handshake:result-shape" {
  harm = "outage",
  matters = "Peers that validate the handshake cannot connect.",
  mend = "Send protocolVersion, an object of capabilities, and a name and a version that are strings.",
}

advice "lifecycle:handshake:refusal-reported" {
  harm = "diagnosis",
  matters = "The user sees later calls fail, and not why the server turned the client away.",
  mend = "Fail the connection with the error of initialize, and send nothing more.",
}

advice "lifecycle:handshake:survives-any-order" {
  harm = "outage",
  matters = "A client whose messages overtake one another, or that initializes again, hangs or brings the "
    .. "server down.",
  mend = "Answer or refuse a request that is out of order, and go on serving.",
}

advice "lifecycle:mode" {
  harm = "compatibility",
  matters = "The client does not connect in the way that its user chose, which costs a round trip or fails "
    .. "with the server that the choice was for.",
  mend = "Let the mode decide the first message: initialize in legacy mode, and the caller's own "
    .. "request when a version or an earlier discovery is given.",
}

advice "lifecycle:operation" {
  harm = "outage",
  matters = "The peer is sent something that it never agreed to, and refuses it or does not answer.",
  mend = "Store the agreed version and the peer's capabilities, and check them before each optional "
    .. "request, notification or kind of content.",
}

advice "lifecycle:stateless:any-connection" {
  harm = "outage",
  matters = "Behind a load balancer, or after a restart, listings and calls with input break off halfway.",
  mend = "Put all that is needed into the cursor or the state, signed with a key that all instances "
    .. "share.",
}

advice "lifecycle:stateless:interleaves" {
  harm = "outage",
  matters = "One slow or open request holds up or breaks the others.",
  mend = "Handle each request by itself, and do not wait for one before reading the next.",
}

advice "lifecycle:stateless:no-carry-over" {
  harm = "wrong-data",
  matters = "A request is served with the version or the capabilities of an earlier one, perhaps another "
    .. "client's.",
  mend = "Read both from the _meta of each request, and store neither.",
}

advice "lifecycle:version" {
  role = "server",
  harm = "outage",
  matters = "A client that asks for another version cannot find one in common, or goes on in one that the "
    .. "server does not speak.",
  mend = "Answer initialize with the version that was asked for if you have it, and otherwise with your "
    .. "newest legacy one.",
}

advice "lifecycle:version:counter-offers-latest" {
  harm = "compatibility",
  matters = "The two sides go on in an older version than they could, or the client leaves.",
}

advice "lifecycle:version:unsupported-32022" {
  harm = "compatibility",
  matters = "A client of a later revision cannot learn which version to use, or is served under rules that "
    .. "it does not expect.",
  mend = "Check the version of every request. Refuse an unknown one with -32022 and data.supported, and "
    .. "on HTTP with status 400.",
}

advice "lifecycle:version" {
  role = "client",
  harm = "compatibility",
  matters = "The two sides go on in different versions, or in an older one than they could.",
  mend = "Ask for the newest version that you implement, and disconnect if the answer is one that you "
    .. "do not.",
}

advice "ping:request" {
  harm = "outage",
  matters = "A peer that checks the connection with pings takes it for dead, and closes it.",
  mend = "Answer ping with an empty object, at any time and without waiting for other work.",
}

advice "ping:refusal" {
  harm = "waste",
  matters = "A sound connection is dropped with all its state, perhaps at every ping.",
  mend = "Take any response to a ping, an error too, as a sign of life.",
}
