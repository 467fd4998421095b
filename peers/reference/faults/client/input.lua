-- Clients that answer elicitation, sampling or roots in the wrong way.
local Client = require("peers.client")
local Recorder = require("harness.lua.trace.recorder")
local coroutines = require("harness.lua.core.coroutines")
local edits = require("peers.reference.faults.edits")
local forms = require("harness.lua.mcp.input.forms")
local inputs = require("harness.lua.mcp.inputs")
local layer = require("peers.reference.layers.input")
local protocol = require("harness.lua.mcp.protocol")
local sampling = require("harness.lua.mcp.input.sampling")
local support = require("harness.lua.mcp.input.support")
local values = require("harness.lua.core.values")

local ELICITATION, SAMPLING, ROOTS = "client/elicitation/", "client/sampling/", "client/roots/"

local function undeclared(name, scenario)
  return {
    requirement = name .. ":capability:declared",
    name = "does not declare " .. name,
    scenario = scenario,
    transport = "stdio",
    apply = edits.client_sends(function(message)
      local params = message.params or {}
      local declared = params.capabilities or values.get(params, "_meta", protocol.META.client_capabilities)
      if declared then
        declared[name] = nil
      end
    end),
  }
end

local function refusing(test)
  return edits.wrapping(layer, "objection", function(original, application, request)
    return test(request.params or {}) and { code = protocol.INVALID_PARAMS, message = "no" }
      or original(application, request)
  end)
end

local function answering(change)
  return edits.wrapping(layer, "answer", function(original, application, request)
    local result, failure = original(application, request)
    return result and values.merge(result, change), failure
  end)
end

local function objecting_with(code)
  return edits.wrapping(layer, "objection", function(original, ...)
    return original(...) and { code = code, message = "no" }
  end)
end

local function overlooking(owner, name)
  return edits.wrapping(owner, name, function() end)
end

local changes_roots_in_silence = edits.wrapping(layer.commands, "roots", function(_, application, command)
  application.client.handlers[inputs.ROOTS] = { roots = command.roots }
  return { result = {} }
end)

---The URL is that of the scenario's own listener.
local function fetch(url)
  local recorder = Recorder.new({ revision = protocol.LEGACY, endless = true })
  coroutines.spawn(function()
    Client.new(recorder, { revision = protocol.LEGACY, url = url, timeout_ms = 5000 }):fetch("GET")
  end)
end

return {
  undeclared("elicitation", ELICITATION .. "form/named"),
  undeclared("sampling", SAMPLING .. "answer"),
  undeclared("roots", ROOTS .. "list"),
  {
    requirement = "elicitation:capability:declared",
    name = "declares nothing in a retry",
    scenario = ELICITATION .. "form/named",
    revision = "2026-07-28",
    transport = "http",
    apply = edits.client_requests("tools/call", function(params)
      if params.inputResponses then
        params._meta[protocol.META.client_capabilities] = {}
      end
    end),
  },
  {
    requirement = "elicitation:capability:supports-a-mode",
    name = "takes a bare capability for no mode",
    scenario = ELICITATION .. "form/named",
    apply = overlooking(support, "has_mode"),
  },
  {
    requirement = "elicitation:mode:absent-is-form",
    name = "demands a mode",
    scenario = ELICITATION .. "form/modeless",
    apply = refusing(function(params)
      return not params.mode
    end),
  },
  {
    requirement = "elicitation:mode:undeclared-32602",
    name = "answers in any mode",
    scenario = ELICITATION .. "undeclared-mode",
    transport = "http",
    apply = overlooking(support, "lacks"),
  },
  {
    requirement = "elicitation:mode:undeclared-32602",
    name = "refuses a mode with -32601",
    scenario = ELICITATION .. "undeclared-mode/url",
    transport = "stdio",
    apply = objecting_with(protocol.METHOD_NOT_FOUND),
  },
  {
    requirement = "elicitation:form:applies-defaults",
    name = "skips a default that is false",
    scenario = ELICITATION .. "defaults",
    apply = edits.wrapping(forms, "defaults", function(original, schema)
      local content = original(schema)
      for name, value in pairs(content) do
        content[name] = value or nil
      end
      return content
    end),
  },
  {
    requirement = "elicitation:answer:client-validates",
    name = "sends whatever the application gives",
    scenario = ELICITATION .. "misfit",
    apply = edits.wrapping(forms, "fits", function()
      return true
    end),
  },
  {
    name = "cancels where the answer does not fit",
    scenario = ELICITATION .. "misfit",
    transport = "stdio",
    apply = edits.wrapping(layer, "answer", function(original, ...)
      return original(...) or { action = "cancel" }
    end),
  },
  {
    requirement = "elicitation:url:not-fetched",
    name = "fetches the icon of the URL's site",
    scenario = ELICITATION .. "url/decline",
    apply = edits.wrapping(layer, "answer", function(original, application, request)
      fetch((request.params.url:gsub("/connect$", "/favicon.ico")))
      return original(application, request)
    end),
  },
  {
    requirement = "elicitation:url:not-fetched",
    name = "opens the URL of an error -32042",
    scenario = ELICITATION .. "url/cancel",
    revision = "2025-11-25",
    transport = "stdio",
    apply = edits.wrapping(layer, "receive", function(original, application, proceed, message)
      local url = values.get(message.error, "data", "elicitations", 1, "url")
      if url then
        fetch(url)
      end
      original(application, proceed, message)
    end),
  },
  {
    requirement = "elicitation:complete:stray-ignored",
    name = "calls again on a notice for an unknown id",
    scenario = ELICITATION .. "stray-completion",
    apply = edits.wrapping(Client, "receive", function(original, client, message)
      if message.params.elicitationId == "never-issued" then
        client:send("tools/call", { name = "test_simple_text" })
      end
      original(client, message)
    end),
  },
  {
    requirement = "input:request:answered",
    name = "refuses a sample that has options",
    scenario = SAMPLING .. "answer",
    apply = refusing(function(params)
      return params.modelPreferences
    end),
  },
  {
    requirement = "sampling:messages:role-and-content",
    name = "answers in the role of the model",
    scenario = SAMPLING .. "answer",
    apply = answering({ role = "model" }),
  },
  {
    requirement = "sampling:messages:validated",
    name = "samples from anything",
    scenario = SAMPLING .. "malformed",
    apply = overlooking(sampling, "malformed"),
  },
  {
    requirement = "sampling:messages:not-retained",
    name = "keeps a history",
    scenario = SAMPLING .. "fresh-messages",
    apply = edits.wrapping(layer, "answer", function(original, application, request)
      application.history = application.history or {}
      table.insert(application.history, request.params.messages[1])
      request.params.messages = application.history
      return original(application, request)
    end),
  },
  {
    requirement = "sampling:tools:declared",
    name = "answers with tools that it did not declare",
    scenario = SAMPLING .. "tools/undeclared",
    transport = "http",
    apply = overlooking(support, "offers_tools"),
  },
  {
    requirement = "sampling:tools:declared",
    name = "overlooks a toolChoice",
    scenario = SAMPLING .. "tools/undeclared",
    transport = "stdio",
    apply = edits.wrapping(support, "offers_tools", function(_, params)
      return params.tools
    end),
  },
  {
    requirement = "sampling:tools:declared",
    name = "does not answer a request with tools at all",
    scenario = SAMPLING .. "tools/undeclared",
    transport = "stdio",
    revision = protocol.LEGACY,
    stalls = true,
    apply = edits.wrapping(layer, "receive", function(original, application, proceed, message)
      return not message.params.toolChoice and original(application, proceed, message)
    end),
  },
  {
    requirement = "sampling:tools:unbalanced-32602",
    name = "overlooks a missing result",
    scenario = SAMPLING .. "unbalanced",
    transport = "http",
    apply = overlooking(sampling, "unbalanced"),
  },
  {
    requirement = "sampling:tools:unbalanced-32602",
    name = "overlooks text among the results",
    scenario = SAMPLING .. "unbalanced",
    transport = "stdio",
    apply = overlooking(sampling, "mixed"),
  },
  {
    requirement = "sampling:tools:loop-bounded",
    name = "has no limit of rounds",
    scenario = SAMPLING .. "endless-loop",
    transport = "stdio",
    apply = function()
      layer.most_rounds = math.maxinteger
    end,
  },
  {
    requirement = "roots:list:file-uris",
    name = "gives a bare path",
    scenario = ROOTS .. "list",
    apply = answering({ roots = { inputs.ANSWERS[inputs.ROOTS].roots[1], { uri = "/workspace" } } }),
  },
  {
    requirement = "roots:list:unsupported-32601",
    name = "refuses with -32600",
    scenario = ROOTS .. "unsupported",
    apply = objecting_with(protocol.INVALID_REQUEST),
  },
  {
    name = "does not declare listChanged, and changes its roots in silence",
    scenario = ROOTS .. "change",
    transport = "stdio",
    revision = protocol.LEGACY,
    apply = function()
      edits.client_requests("initialize", function(params)
        params.capabilities.roots = params.capabilities.roots and {}
      end)()
      changes_roots_in_silence()
    end,
  },
  {
    requirement = "roots:changes:announced",
    name = "changes its roots in silence",
    scenario = ROOTS .. "change",
    transport = "stdio",
    stalls = true,
    apply = changes_roots_in_silence,
  },
  {
    requirement = "input:request:reaches-application",
    name = "has no place for stop sequences",
    scenario = "client/input/full",
    transport = "stdio",
    apply = edits.wrapping(layer, "answer", function(original, application, request)
      (request.params or {}).stopSequences = nil
      return original(application, request)
    end),
  },
  {
    requirement = "input:answer:reaches-server",
    name = "takes an empty text for no answer",
    scenario = "client/input/full",
    transport = "stdio",
    apply = edits.wrapping(forms, "fits", function(original, schema, content)
      return content.note ~= "" and original(schema, content)
    end),
  },
  {
    requirement = "elicitation:answer:client-validates",
    name = "does not look at a form's bounds",
    scenario = ELICITATION .. "misfit",
    revision = "2026-07-28",
    transport = "stdio",
    apply = edits.wrapping(forms, "fits", function(original, schema, content)
      return values.get(schema, "properties", "count", "minimum") ~= nil or original(schema, content)
    end),
  },
  {
    requirement = "sampling:tools:unbalanced-32602",
    name = "looks only at the last messages",
    scenario = SAMPLING .. "unbalanced",
    transport = "stdio",
    apply = edits.wrapping(layer, "sampling_problem", function(original, params)
      local messages = params.messages
      return original({ messages = { table.unpack(messages, math.max(#messages - 1, 1)) } })
    end),
  },
}
