local gateways = require("scenarios.lib.gateways")
local inputs = require("harness.lua.mcp.inputs")

local STATE = ' a+b/c== {"n": 1.0} %20 é\n'
-- Without a mode, a form is the same in each revision that has forms.
local FORM = values.merge(inputs.CONFIRM.params)
FORM.mode = nil
local REQUESTS = { { method = inputs.ELICITATION, params = FORM }, inputs.SAMPLE, inputs.LIST_ROOTS }

---@param t GatewayContext
---@param inquiry Inquiry
local function check_state(t, inquiry)
  local id = protocol.is_modern(t.revision) and "gateway:state:returned" or "gateway:input:relayed"
  local retry, last = inquiry.arrivals[2], inquiry.calls[#inquiry.calls]
  local check =
    t:check(id, table.unpack(inquiry.cited))
      :that(retry, "a retry at the upstream", "there was none, and the client met with " .. last:describe())
  gateways.check_arrival(check, "upstream", retry and retry.params, { requestState = STATE }, "params")
end

return scenario {
  title = "The upstream asks for each kind of input, and for its state back",
  since = "2024-11-05",
  added = 3,
  cases = gateways.ERAS,
  checks = { "gateway:input:relayed", "gateway:state:returned" },
  ---@param t GatewayContext
  run = function(t, case)
    gateways.server(t, case)
    local own = inputs.capabilities(t.revision)
    local user = gateways.user(t, { capabilities = own })
    user:open_stream()
    local control, arrived = user:call()
    t:control(control)
    arrived = t:arrived(arrived)
    local first = assert(arrived.message)
    local declared = values.object(first:capabilities("client"))

    for _, request in ipairs(REQUESTS) do
      local capability, answer = protocol.INPUT_CAPABILITY[request.method], inputs.ANSWERS[request.method]
      local is_known = capability ~= "elicitation" or protocol.revision(first.revision).elicitation
      if own[capability] and declared[capability] and is_known then
        local inquiry = user:inquire(request, answer, STATE)
        local check = t:check("gateway:input:relayed", table.unpack(inquiry.cited))
          :that(inquiry.asked, request.method .. " at the client", "it never came")
        gateways.check_arrival(check, "client", inquiry.asked, request.params, "params")
        gateways.check_arrival(check, "upstream", inquiry.answer, answer, "the answer")
        check:received(inquiry.calls[#inquiry.calls], gateways.DONE)
        if arrived.modern and inquiry.arrivals[2] then
          check_state(t, inquiry)
        end
        if inquiry.calls[1].timed_out or not (arrived.modern or inquiry.answer) then
          return
        end
      end
    end
    if arrived.modern then
      check_state(t, user:inquire(nil, nil, STATE))
    elseif not t:has_reached_check() then
      t:not_applicable("the gateway declares no capability for input to its upstream")
    end
  end,
}
