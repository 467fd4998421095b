local negotiation = require("scenarios.lib.negotiation")

local UNKNOWN = "2099-01-01"

---@param offer string
---@return Reply
local function refusal(offer)
  return function(call)
    local data = { supported = { offer }, requested = call.meta[META.protocol_version] }
    call.deliberate = true
    call:error(protocol.UNSUPPORTED_VERSION, { data = data })
  end
end

---An application that connects again, as a matter of course or after an error, would seem to retry.
---@param t Context
---@param method string of the probe
---@param is_refused boolean in a way that calls for no retry
---@return boolean
local function connects_again(t, method, is_refused)
  local server = t:server { era = "dual" }
  if is_refused then
    server:on(negotiation.modern, refusal(UNKNOWN))
  end
  negotiation.first_use(t, server)
  return server:received(method)[2] ~= nil
end

return scenario {
  title = "The server refuses the client's version with -32022, and names its own",
  needs = { "mode-auto" },
  added = 1,
  checks = { "lifecycle:discover:retries-exactly-once", "lifecycle:discover:retry-on-32022" },
  cases = {
    ["mutual-version"] = { once = true },
    ["refused-again"] = {},
    ["no-mutual-version"] = { offer = UNKNOWN },
    ["only-legacy-versions"] = { offer = protocol.LEGACY },
  },
  run = function(t, case)
    negotiation.control(t)
    local offer = case.offer or t.revision
    local server = t:server { era = "dual" }
    local script = case.once and server.once or server.on
    script(server, negotiation.modern, refusal(offer))

    local outcome = negotiation.first_use(t, server)

    -- A client may repeat its probe, or carry on with the caller's request.
    local probe = negotiation.probe(t, server)
    local next_version = values.get(server:received(negotiation.modern), 2, "meta", META.protocol_version)
    local check = t:check("lifecycle:discover:retry-on-32022")
    local taken = values.get(server:received("initialize"), 1, "params", "protocolVersion")
    if offer == protocol.LEGACY and outcome.ok and (taken or not outcome.is_unreported) then
      check:equal(taken, offer, "the version taken")
    elseif case.once and next_version then
      check:never(negotiation.since_probe(server), "initialize")
      check:equal(next_version, offer, "the retry's version"):succeeded(outcome)
    else
      check:never(negotiation.since_probe(server), "initialize"):failed(outcome)
      check:value(not case.offer or next_version ~= offer, "only versions that it has", "a retry at", offer)
    end

    -- A person may have connected more than once, which would look like retries.
    if case.once or not (case.offer or t.by_hand) then
      local retries = #server:received(probe.method) - 1
      if not (t.served and retries > 0 and connects_again(t, probe.method, not case.once)) then
        t:check("lifecycle:discover:retries-exactly-once"):equal(retries, 1, "retries:")
      end
    end
  end,
}
