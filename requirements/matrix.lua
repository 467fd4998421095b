-- A step of a matrix's tour that does not work, though neither side has broken another rule
-- (docs/matrix.md). harness/lua/commands/matrix/step.lua checks these.
local COMMON = {
  level = "POLICY",
  profile = "matrix",
  by_default = 3,
  added = 3,
  needs = { "matrix" },
  page = "basic/index",
  trigger = "a tour of mcpspar matrix",
  harm = "outage",
  matters = "These two programs cannot do this together, though each offers it.",
}

requirement "matrix:client:completes-step"(values.merge(COMMON, {
  role = "client",
  summary = "A client completes what it offers, with a server that serves each request and breaks no rule.",
  mend = "Read the step's exchange: take the server's last message as it is, and answer what it asks.",
}))

requirement "matrix:server:serves-step"(values.merge(COMMON, {
  role = "server",
  summary = "A server serves what it offers, to a client that breaks no rule.",
  mend = "Read the step's exchange, and serve the request as this client sends it.",
}))
