-- The stdio transport: reading its lines, standard error, and the end of the process. What may be
-- written to the streams is jsonrpc:message:well-formed.
local PAGE = "basic/transports/stdio"

requirement "stdio:framing:reads-any-spelling" {
  level = "MUST",
  role = "both",
  transport = "stdio",
  page = "basic/transports",
  summary = "A line is one message however it is cut into writes, and whatever white space, escapes or "
    .. "Unicode line separators its JSON has.",
}

requirement "stdio:framing:survives-garbage" {
  level = "POLICY",
  profile = "robustness",
  by_default = 3,
  role = "both",
  transport = "stdio",
  page = "basic/transports",
  summary = "After a line that is not a message, the next one is still read.",
}

requirement "stdio:stderr:not-an-error" {
  level = "SHOULD",
  role = "client",
  since = "2025-11-25",
  transport = "stdio",
  statements = { PAGE .. "#top/2", "2025-11-25/basic/transports#stdio/2" },
  summary = "What a server writes to standard error, however much, does not fail a call.",
}

requirement "stdio:shutdown:closes-input-first" {
  level = "SHOULD",
  role = "client",
  transport = "stdio",
  statements = { PAGE .. "#shutdown/1", "2025-11-25/basic/lifecycle#stdio/1" },
  summary = "A client that is done closes the server's input, gives it time to exit, and ends it by force "
    .. "if it does not.",
  reading = "A signal within 100 ms of the call to close gives no time, and neither does one within 100 ms "
    .. "of the end of input on each of three attempts. Force has to come within --timeout, and SIGKILL within "
    .. "twice that after a signal that is ignored.",
}

requirement "stdio:shutdown:exits-at-end-of-input" {
  level = "SHOULD",
  role = "server",
  since = "2026-07-28",
  transport = "stdio",
  statements = { PAGE .. "#shutdown/2" },
  summary = "A server exits when its input ends, even with a subscription open.",
  reading = "It has until --timeout, and any exit status will do.",
}

requirement "stdio:shutdown:legacy-exits-at-end-of-input" {
  level = "POLICY",
  profile = "robustness",
  by_default = 3,
  role = "server",
  through = "2025-11-25",
  transport = "stdio",
  page = "basic/lifecycle#stdio",
  summary = "A legacy server exits when its input ends, and needs no signal.",
}

requirement "stdio:shutdown:answers-before-exit" {
  level = "POLICY",
  profile = "robustness",
  by_default = 3,
  role = "server",
  transport = "stdio",
  page = "basic/transports",
  summary = "Requests that were written before the input ended are still answered.",
}

requirement "stdio:restart:after-exit" {
  level = "SHOULD",
  role = "client",
  since = "2026-07-28",
  transport = "stdio",
  statements = { PAGE .. "#unexpected-termination/1" },
  summary = "When the server exits unexpectedly, the client starts it again.",
  reading = "That may wait until the next request, and the one that was under way may fail.",
}
