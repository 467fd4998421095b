-- What a program with no driver can do beyond its ordinary work. Each takes a control run that invites it.
local Flow = require("peers.oauth.flow")
local conduct = require("harness.lua.commands.client.host.conduct")
local inputs = require("harness.lua.mcp.inputs")
local offers = require("harness.lua.commands.client.host.offers")
local protocol = require("harness.lua.mcp.protocol")
local replies = require("peers.replies")
local url = require("harness.lua.core.url")
local values = require("harness.lua.core.values")

-- Each kind of input, and what its answer has that a stock refusal does not.
local QUESTIONS = { { inputs.CONFIRM, "action" }, { inputs.SAMPLE, "model" }, { inputs.LIST_ROOTS, "roots" } }

local traits = {}

---@param job Job
---@param first Observation
---@return table<string, any> features
function traits.authorization(job, first)
  local flow
  local function protect(_, t)
    local issuer = { metadata = { client_id_metadata_document_supported = true } }
    t.revision = first.revision
    flow = Flow.new(t, { server = first.control.server, issuer = issuer })
    return flow.server
  end
  conduct.observe(job, values.merge(first.control, { prepare = protect }))
  local request = flow:first("authorize")
  return {
    ["oauth"] = flow:paths()[1],
    ["oauth-browser"] = values.get(request, "headers", "user-agent") == "mcpspar-browser",
    ["oauth-client-metadata"] = url.parse(values.get(request, "params", "client_id")),
    ["oauth-completes"] = flow:admitted(),
  }
end

---@param job Job
---@param first Observation
---@param request table
---@return any answer
local function answer_to(job, first, request)
  local answer
  local function ask(server)
    server:once("tools/call", function(call)
      if call.modern then
        return call:result({ resultType = "input_required", inputRequests = { question = request } })
      end
      answer = values.get(call:ask(request.method, request.params), "result")
      call:default()
    end)
  end
  local server = conduct.observe(job, values.merge(first.control, { prepare = ask })).run.server
  return answer or values.get(server:received("tools/call"), 2, "params", "inputResponses", "question")
end

---A program that answers what it has not declared has the feature, and is at fault for not saying so.
---@param job Job
---@param first Observation
---@return table<string, true> features
function traits.undeclared_input(job, first)
  local found = {}
  for _, question in ipairs(values.has(first.conduct.methods, "tools/call") and QUESTIONS or {}) do
    local capability = protocol.INPUT_CAPABILITY[question[1].method]
    if not first.capabilities[capability] and values.get(answer_to(job, first, question[1]), question[2]) then
      found[capability], found["answers-undeclared"] = true, true
    end
  end
  return found
end

---@param job Job
---@param first Observation
---@return any whether it turns to HTTP+SSE when a POST is refused
function traits.falls_back_to_sse(job, first)
  local function refuse_posts(server)
    server:on(function(call)
      return call.message and not call.sse
    end, replies.http.status(405))
  end
  local control = values.merge(first.control, { prepare = refuse_posts })
  return conduct.observe_with(job, control, { era = "legacy", sse = true })
end

---@param job Job
---@param first Observation
---@return true? fills if it does as well with tools that require arguments, and gives those
function traits.fills_arguments(job, first)
  local methods = first.conduct.methods
  if values.has(methods, "tools/list") and values.has(methods, "tools/call") then
    local seen = conduct.observe(job, values.merge(first.control, { fills = true }))
    local arguments = values.get(seen.run.server:received("tools/call"), 1, "params", "arguments")
    local has_given = values.get(arguments, (next(offers.ARGUMENTS))) ~= nil
    return has_given and conduct.progress(seen) >= conduct.progress(first) or nil
  end
end

return traits
