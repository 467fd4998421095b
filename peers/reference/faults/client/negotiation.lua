-- Clients that choose the wrong era or version.
local Application = require("peers.reference.application")
local edits = require("peers.reference.faults.edits")
local protocol = require("harness.lua.mcp.protocol")
local values = require("harness.lua.core.values")

local LIFECYCLE = "client/lifecycle/"

---Takes `step` after a failed probe for which `test` holds.
local function stepping(step, test)
  return edits.wrapping(Application, "next_step", function(original, application, probe)
    return test(values.get(probe.error, "code"), probe) and step or original(application, probe)
  end)
end

local function probing_when(test)
  return edits.wrapping(Application, "connect", function(original, application)
    if test(application.settings) then
      application:probe()
    end
    return original(application)
  end)
end

local function retrying(times)
  return edits.wrapping(Application, "negotiate", function(original, application, retries)
    return original(application, retries or times)
  end)
end

return {
  {
    requirement = "lifecycle:mode:legacy-never-probes",
    name = "probes in legacy mode",
    scenario = LIFECYCLE .. "legacy-mode",
    apply = probing_when(function(settings)
      return settings.mode == "legacy"
    end),
  },
  {
    requirement = "lifecycle:mode:pin-never-handshakes",
    name = "probes when pinned",
    scenario = LIFECYCLE .. "pinned-mode",
    transport = "http",
    apply = probing_when(function(settings)
      return settings.mode == protocol.MODERN
    end),
  },
  {
    requirement = "lifecycle:mode:pin-never-handshakes",
    name = "shakes hands whatever the mode",
    scenario = LIFECYCLE .. "pinned-mode",
    apply = edits.wrapping(Application, "connect", function(_, application)
      return application:handshake()
    end),
  },
  {
    requirement = "lifecycle:mode:prior-discover-zero-rtt",
    name = "probes despite a prior",
    scenario = LIFECYCLE .. "prior-discovery",
    apply = probing_when(function(settings)
      return settings.prior
    end),
  },
  {
    requirement = "lifecycle:mode:prior-discover-zero-rtt",
    name = "forgets who the prior names",
    scenario = LIFECYCLE .. "prior-discovery",
    apply = edits.wrapping(Application, "adopt", function(original, application, discovered)
      return original(application, values.merge(discovered, { _meta = {} }))
    end),
  },
  {
    requirement = "lifecycle:discover:basic",
    name = "initializes after discovering",
    scenario = LIFECYCLE .. "discover/dual-era-server",
    apply = edits.wrapping(Application, "adopt", function(_, application)
      return application:handshake()
    end),
  },
  {
    requirement = "lifecycle:discover:basic",
    name = "takes the first version listed",
    scenario = LIFECYCLE .. "discover",
    apply = edits.wrapping(Application, "choose_version", function(_, _, offered)
      return offered[1]
    end),
  },
  {
    requirement = "lifecycle:discover:basic",
    name = "skips the probe on stdio",
    scenario = LIFECYCLE .. "discover",
    transport = "stdio",
    apply = edits.wrapping(Application, "negotiate", function()
      return { result = {} }
    end),
  },
  {
    requirement = "lifecycle:discover:probes-first",
    name = "skips the probe on HTTP",
    scenario = LIFECYCLE .. "discover",
    transport = "http",
    apply = edits.wrapping(Application, "negotiate", function()
      return { result = {} }
    end),
  },
  {
    requirement = "lifecycle:discover:retry-on-32022",
    name = "falls back when no version is shared",
    scenario = LIFECYCLE .. "unsupported-version/no-mutual-version",
    apply = stepping("fall back", function(code)
      return code == protocol.UNSUPPORTED_VERSION
    end),
  },
  {
    requirement = "lifecycle:discover:retry-on-32022",
    name = "falls back when a version is shared",
    scenario = LIFECYCLE .. "unsupported-version/mutual-version",
    apply = stepping("fall back", function(code)
      return code == protocol.UNSUPPORTED_VERSION
    end),
  },
  {
    requirement = "lifecycle:discover:retry-on-32022",
    name = "retries at a version it does not speak",
    scenario = LIFECYCLE .. "unsupported-version/no-mutual-version",
    apply = edits.wrapping(Application, "choose_version", function(_, _, offered)
      return offered[1]
    end),
  },
  {
    requirement = "lifecycle:discover:retries-exactly-once",
    name = "retries three times",
    scenario = LIFECYCLE .. "unsupported-version",
    apply = retrying(3),
  },
  {
    requirement = "lifecycle:discover:retries-exactly-once",
    name = "never retries",
    scenario = LIFECYCLE .. "unsupported-version",
    apply = retrying(0),
  },
  {
    requirement = "lifecycle:discover:no-fallback-on-modern-error",
    name = "knows only -32022 as modern",
    scenario = LIFECYCLE .. "modern-refusal",
    apply = stepping("fall back", function(code)
      return code ~= protocol.UNSUPPORTED_VERSION
    end),
  },
  {
    requirement = "lifecycle:discover:network-error-raises",
    name = "falls back after a reset",
    scenario = LIFECYCLE .. "network-error/reset",
    transport = "http",
    apply = stepping("fall back", function(_, probe)
      return probe.ended == "reset"
    end),
  },
  {
    requirement = "lifecycle:discover:network-error-raises",
    name = "swallows a refused connection",
    scenario = LIFECYCLE .. "network-error/refused",
    transport = "http",
    apply = edits.wrapping(Application, "report", function(original, call)
      return call.ended == "refused" and { result = {} } or original(call)
    end),
  },
  {
    requirement = "lifecycle:discover:fallback-method-not-found",
    name = "falls back only on -32601",
    scenario = LIFECYCLE .. "fallback/invalid-*",
    apply = stepping("give up", function(code)
      return code ~= protocol.METHOD_NOT_FOUND
    end),
  },
  {
    requirement = "lifecycle:discover:fallback-method-not-found",
    name = "gives up on a bare 404",
    scenario = LIFECYCLE .. "fallback",
    transport = "http",
    apply = stepping("give up", function(_, probe)
      return probe.status == 404
    end),
  },
  {
    requirement = "lifecycle:discover:fallback-method-not-found",
    name = "gives up on silence",
    scenario = LIFECYCLE .. "fallback/silence",
    transport = "stdio",
    apply = stepping("give up", function(_, probe)
      return probe.timed_out
    end),
  },
  {
    requirement = "lifecycle:discover:fallback-any-error",
    name = "falls back only on the standard codes",
    scenario = LIFECYCLE .. "fallback-any-error",
    transport = "stdio",
    apply = stepping("give up", function(code)
      return code > -32600
    end),
  },
  {
    requirement = "lifecycle:discover:fallback-exact-order",
    name = "probes twice",
    scenario = LIFECYCLE .. "fallback/method-not-found",
    apply = probing_when(function(settings)
      return settings.mode == "auto"
    end),
  },
}
