local answering = require("scenarios.lib.answering")
local further = require("scenarios.lib.further")

local USER_REJECTED = -1

return scenario {
  title = "A fixture makes a request of the client, which answers it, and the next time refuses",
  through = "2025-11-25",
  checks = { "input:request:completes-call", "message:members:reads-any-form" },
  cases = {
    elicitation = { kind = "elicitation", official = { "tools-call-elicitation" } },
    sampling = { kind = "sampling", official = { "tools-call-sampling" } },
    roots = { kind = "roots", other = { listChanged = true } },
  },
  run = function(t, case)
    local params, client = answering.params(t, answering.fixture(t, case.kind)), answering.client(t)
    if not client.capabilities[case.kind] then
      t:not_applicable("this revision has no " .. case.kind)
    end

    local call, asked = answering.call(client, params)
    if not asked[1] then
      -- A server may have asked for the roots beforehand.
      if case.kind ~= "roots" or not answering.completed(call) then
        answering.check_other_declaration(t, call, params, { [case.kind] = case.other or {} })
      end
      t:skip(("needs %s to make a request, and it gave %s"):format(params.name, call:describe()))
    end
    local check = answering.completes(t:check("input:request:completes-call"), call)

    local refused = answering.call(client, params, function()
      return nil, { deliberate = true }
    end)
    check:cite(refused):that(refused.response, "a response after the client's error", refused:describe())
    if refused.response and further.is_due(t) then
      local rejected = answering.call(client, params, function()
        return nil, { deliberate = true, code = USER_REJECTED }
      end)
      check:cite(rejected):that(rejected.response, "a response after the user's refusal", rejected:describe())
    end
  end,
}
