-- Clients that are unusual, and within the specification.
local Application = require("peers.reference.application")
local Client = require("peers.client")
local edits = require("peers.reference.faults.edits")
local values = require("harness.lua.core.values")
local wrap = require("peers.reference.mutations").wrap

return {
  {
    name = "has string ids and its own way of spelling headers",
    transport = "http",
    apply = edits.wrapping(Client, "send", function(original, client, method, params, bend)
      local headers = { ACCEPT = { "Text/Event-Stream;q=0.9", "application/json; charset=utf-8" } }
      local name = values.get(params, "name")
      headers["mcp-name"] = name and ("=?base64?%s?="):format(require("native.host").base64(name))
      return original(
        client,
        method,
        params,
        values.merge(bend, { id = "r" .. client.last_id, headers = headers })
      )
    end),
  },
  {
    name = "gives an error when offered the version just refused",
    scenario = "client/lifecycle/unsupported-version",
    breaks_policy = true,
    apply = edits.wrapping(Application, "negotiate", function(original, application)
      return original(application, 0)
    end),
  },
  {
    name = "takes the offered version without probing again",
    scenario = "client/lifecycle/unsupported-version",
    breaks_policy = true,
    apply = edits.wrapping(Application, "negotiate", function(original, application, retries)
      return retries and { result = {} } or original(application)
    end),
  },
  {
    name = "probes with the caller's first request",
    scenario = "client/lifecycle",
    transport = "http",
    breaks_policy = true,
    apply = function()
      wrap(Application, "negotiate", function(_, application)
        application.undecided = true
        return { result = {} }
      end)
      wrap(Application, "request", function(original, application, command)
        local undecided = application.undecided
        application.undecided = false
        local report = original(application, command)
        local first = application.calls[command.id]
        if undecided and not first.ok and application:next_step(first) == "fall back" then
          local greeted = application:handshake()
          return greeted.error and greeted or original(application, command)
        end
        return report
      end)
    end,
  },
  {
    name = "tries the handshake first",
    scenario = "client/lifecycle",
    transport = "http",
    breaks_policy = true,
    apply = edits.wrapping(Application, "negotiate", function(original, application, retries)
      local report = not retries and application:handshake() or {}
      if report.result then
        return report
      end
      application.client.revision = require("harness.lua.mcp.protocol").MODERN
      return original(application, retries)
    end),
  },
  {
    name = "always hands input_required back",
    scenario = "client/mrtr",
    apply = edits.wrapping(Application, "request", function(original, application, command)
      return original(application, values.merge(command, { manual = true }))
    end),
  },
  {
    name = "gives an error for input_required",
    scenario = "client/mrtr",
    apply = edits.wrapping(Application, "request", function(original, application, command)
      local report = original(application, values.merge(command, { manual = true }))
      return values.get(report.result, "resultType") == "input_required" and { error = { message = "no" } }
        or report
    end),
  },
}
