-- Clients whose retries are wrong.
local Application = require("peers.reference.application")
local Client = require("peers.client")
local edits = require("peers.reference.faults.edits")
local json = require("native.json")

local RETRY, OPAQUE, PARALLEL = "client/mrtr/retry/", "client/mrtr/opaque-state/", "client/mrtr/parallel/"

local function changing_state(change)
  return edits.client_requests("tools/call", function(params)
    params.requestState = params.requestState and change(params.requestState)
  end)
end

---Puts the latest value of a member into each call that has none.
local function remembering(member)
  return edits.client_requests("tools/call", function(params, _, client)
    client[member] = params[member] or client[member]
    params[member] = client[member]
  end)
end

return {
  {
    requirement = "mrtr:retry:answers-inputs",
    name = "answers one input request of each kind",
    scenario = RETRY .. "tools-call/two-of-a-kind/auto",
    transport = "stdio",
    apply = edits.client_requests("tools/call", function(params)
      (params.inputResponses or {}).first = nil
    end),
  },
  {
    requirement = "mrtr:retry:echoes-state",
    name = "URL-decodes the state",
    scenario = OPAQUE .. "base64/auto",
    apply = changing_state(function(state)
      return (state:gsub("%+", " "))
    end),
  },
  {
    requirement = "mrtr:retry:echoes-state",
    name = "re-encodes a JSON state",
    scenario = OPAQUE .. "json/manual",
    apply = changing_state(function(state)
      return json.encode(json.decode(state))
    end),
  },
  {
    requirement = "mrtr:retry:echoes-state",
    name = "drops an empty state",
    scenario = OPAQUE .. "empty",
    apply = changing_state(function(state)
      return state ~= "" and state or nil
    end),
  },
  {
    requirement = "mrtr:retry:echoes-state",
    name = "cuts the state at NUL",
    scenario = OPAQUE .. "unicode",
    apply = changing_state(function(state)
      return state:match("^[^\0]*")
    end),
  },
  {
    requirement = "mrtr:retry:echoes-state",
    name = "drops the state when reading a resource",
    scenario = RETRY .. "*/state-and-input/auto",
    apply = edits.client_requests("resources/read", function(params)
      params.requestState = nil
    end),
  },
  {
    requirement = "mrtr:retry:no-invented-state",
    name = "keeps an earlier round's state",
    scenario = RETRY .. "tools-call/state-changes-then-goes",
    apply = remembering("requestState"),
  },
  {
    requirement = "mrtr:retry:no-invented-state",
    name = "sends a null state",
    scenario = RETRY .. "prompts-get/input-only",
    apply = edits.client_requests("prompts/get", function(params)
      params.requestState = params.inputResponses and json.null
    end),
  },
  {
    requirement = "mrtr:retry:answers-inputs",
    name = "leaves one input unanswered",
    scenario = RETRY .. "tools-call/every-input",
    apply = edits.client_requests("tools/call", function(params)
      (params.inputResponses or {})["0"] = nil
    end),
  },
  {
    requirement = "mrtr:retry:answers-inputs",
    name = "loses the arguments",
    scenario = RETRY .. "tools-call/input-only",
    apply = edits.client_requests("tools/call", function(params)
      params.arguments = not params.inputResponses and params.arguments or nil
    end),
  },
  {
    requirement = "mrtr:retry:fresh-id",
    name = "reuses the id",
    scenario = RETRY .. "tools-call/state-only",
    apply = edits.wrapping(Client, "send", function(original, client, method, params, bend)
      client.last_id = client.last_id - (params.requestState and 1 or 0)
      return original(client, method, params, bend)
    end),
  },
  {
    requirement = "mrtr:retry:no-leak",
    name = "keeps one state for the connection",
    scenario = PARALLEL .. "*/auto",
    apply = remembering("requestState"),
  },
  {
    requirement = "mrtr:retry:no-leak",
    name = "keeps the answers for the connection",
    scenario = PARALLEL .. "*/manual",
    apply = remembering("inputResponses"),
  },
  {
    requirement = "mrtr:retry:no-leak",
    name = "keeps the state for the next call",
    scenario = "client/mrtr/later-call",
    transport = "http",
    apply = remembering("requestState"),
  },
  {
    requirement = "mrtr:retry:answers-inputs",
    name = "loses the arguments when only a state came",
    scenario = RETRY .. "tools-call/state-only/auto",
    transport = "stdio",
    apply = edits.client_requests("tools/call", function(params)
      params.arguments = not params.requestState and params.arguments or nil
    end),
  },
  {
    requirement = "mrtr:retry:fresh-id",
    name = "gives the third retry the id of the first",
    scenario = RETRY .. "tools-call/state-changes-then-goes/auto",
    transport = "http",
    apply = edits.wrapping(Client, "send", function(original, client, method, params, bend)
      client.last_id = client.last_id - (params.inputResponses and params.inputResponses.last and 2 or 0)
      return original(client, method, params, bend)
    end),
  },
  {
    requirement = "mrtr:retry:follows-bare-state",
    name = "takes a result that asks for nothing for a failure",
    scenario = "client/input/bare-state/tool",
    field_bug = "F07",
    apply = edits.wrapping(Application, "attempt", function(original, application, command)
      local report = original(application, command)
      local result = report.result or {}
      return result.requestState and not result.inputRequests and { error = { message = "failed" } } or report
    end),
  },
}
