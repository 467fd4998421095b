-- The ping of the legacy revisions.
local validity = require("harness.lua.mcp.validity")

local PAGE = "basic/utilities/ping"

requirement "ping:request:empty-result" {
  level = "MUST",
  role = "both",
  through = "2025-11-25",
  statements = { PAGE .. "#behavior-requirements/1" },
  summary = "A ping is answered with an empty result.",
  reading = "The result may have _meta, and a resultType of complete. Promptly is within --timeout. An HTTP "
    .. "error status refuses the exchange, and not the ping. A ping with an invalid id may be refused, and "
    .. "so may one that was cancelled.",
  methods = { "ping" },
  on_response = function(check, response)
    local request = response.request
    local is_valid = request
      and not request.deliberate
      and validity.is_id(request.id)
      and not validity.is_malformed(request)
    local is_withdrawn = request and request.cancelled and response.kind == "error"
    if is_valid and not is_withdrawn and (response.channel.server.status or 200) < 400 then
      local rest = values.merge(values.object(response.result))
      rest._meta, rest.resultType = nil, rest.resultType ~= "complete" and rest.resultType or nil
      check:that(response.kind == "result", "a result", response:summary()):value(
        values.is_object(response.result) and not next(rest),
        "an empty object",
        "the result",
        response.result
      )
    end
  end,
  on_unanswered = function(check, _, why)
    if why == "timeout" then
      check:that(false, "an answer to the ping", "none in time")
    end
  end,
}

requirement "ping:refusal:no-reconnect" {
  level = "POLICY",
  profile = "robustness",
  by_default = 3,
  role = "client",
  through = "2025-11-25",
  page = PAGE .. "#error-handling",
  summary = "A ping that gets an error shows that the server is there, so the client does not connect anew.",
}

requirement "ping:practice:schedule" {
  level = "SHOULD",
  role = "both",
  through = "2025-11-25",
  statements = {
    PAGE .. "#implementation-considerations/1",
    PAGE .. "#implementation-considerations/2",
    PAGE .. "#implementation-considerations/3",
    PAGE .. "#implementation-considerations/4",
  },
  summary = "Pings are sent now and then, at a rate and with a timeout that can be fitted to the network.",
  unobservable = "No period, timeout or excess is given, and settings do not show on the wire.",
}

requirement "ping:practice:failures" {
  level = "SHOULD",
  role = "both",
  through = "2025-11-25",
  statements = { PAGE .. "#error-handling/1", PAGE .. "#error-handling/2" },
  summary = "A ping that times out counts as a failed connection, and is logged.",
  unobservable = "Each reaction that would show on the wire is optional, and logs are the implementation's own.",
}
