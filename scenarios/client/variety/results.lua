local Receiving = require("scenarios.lib.variety.receiver")
local check_no_loss = require("scenarios.lib.variety.loss")
local difference = require("scenarios.lib.variety.payload")
local members = require("harness.lua.mcp.variations.members")
local varied = require("peers.server.varied")
local variety = require("scenarios.lib.variety")

local REQUESTS = {
  { "tools/call", Receiving.CALL },
  { "prompts/list", {} },
  { "prompts/get", { name = "test_simple_prompt" } },
  { "resources/list", {} },
  { "resources/templates/list", {} },
  { "resources/read", { uri = "test://static-text" } },
  {
    "completion/complete",
    { ref = { type = "ref/prompt", name = "test_simple_prompt" }, argument = { name = "a", value = "" } },
  },
  { "ping", {}, is_legacy = true },
  { "logging/setLevel", { level = "debug" }, is_legacy = true },
  { "resources/subscribe", { uri = "test://static-text" }, is_legacy = true },
  -- It comes last, since the client may remember the names that it is sent.
  { "tools/list", {} },
}

---@param t Context
---@param receiving Receiving
---@param method string
---@param params table
local function try_method(t, receiving, method, params)
  local sent, compares
  local try = receiving:trying(function(group, timeout_ms)
    local attempt, command = receiving:request(method, params, function(call)
      varied.apply_to(call, group)
      call:default()
    end, timeout_ms)
    sent = values.get(attempt.cited[2], "message", "response", "result")
    local lost = not attempt.problem and not t.served and difference(sent, command.result) or nil
    if compares == nil then
      compares = not lost
    end
    attempt.problem = attempt.problem or compares and lost or nil
    if sent and not (attempt.problem or t.served) then
      local check = t:check("message:members:reach-application", table.unpack(attempt.cited))
      check_no_loss(check, "the result of " .. method, sent, command.result)
    end
    return attempt
  end)

  -- Whether the plain form has to be taken is for other scenarios to say.
  if not try({}, t.timeout_ms).problem then
    local framing = Receiving.framing(t, receiving.server)
    local all = values.join(
      framing ~= "stream"
        and Receiving.without_meaning(t, members.of(t.revision, method .. " result", "result", sent)),
      varied.of_transport(t.revision, framing),
      framing ~= "json" and varied.of_order(t.revision, true)
    )
    variety.try(t, "the result of " .. method, all, try)
  end
end

return scenario {
  title = "Each kind of result comes in every legal form",
  since = "2024-11-05",
  added = 3,
  checks = {
    "message:members:reach-application",
    table.unpack(variety.checks(variety.OF_MEMBERS, variety.OF_BODIES, { "stream", "order", "same-id" })),
  },
  cases = {
    whole = {},
    streamed = {
      title = "Each kind of result comes on an event stream in every legal form, after other messages",
      transport = "http",
      stream = true,
    },
  },
  circumstances = false,
  run = function(t, case)
    local receiving = Receiving.new(t, { stream = case.stream })
    if case.stream and receiving.server.sse then
      t:not_applicable("HTTP+SSE has one stream for all results")
    end
    -- A program with no driver would have to be started for each form of each listing.
    for _, request in ipairs(t.served and { REQUESTS[1] } or REQUESTS) do
      if not (request.is_legacy and protocol.is_modern(t.revision)) then
        try_method(t, receiving, request[1], request[2])
      end
    end
  end,
}
