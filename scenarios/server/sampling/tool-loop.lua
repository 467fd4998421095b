local answering = require("scenarios.lib.answering")
local inputs = require("harness.lua.mcp.inputs")

return scenario {
  title = "The model answers each of a fixture's sampling requests with more tool uses",
  since = "2025-11-25",
  checks = { "input:request:completes-call", "message:members:reads-any-form", "sampling:tools:loop-bounded" },
  run = function(t)
    local params, most = answering.params(t, "test_sampling_tools"), t:setting("sampling_most_turns")
    local turns, is_varied = 0, t:catalogue_has(3)
    local function use_tools(request)
      turns = turns + 1
      local name, uses = values.get(request, "params", "tools", 1, "name"), {}
      for i, use in ipairs(name and turns <= most and inputs.TOOL_USES.content or {}) do
        uses[i] = values.merge(use, { id = ("use-%d-%d"):format(turns, i), name = name })
      end
      if uses[1] and is_varied then
        uses[2].name = turns == 2 and "mcpspar_not_offered" or name
        table.insert(uses, 1, { type = "text", text = "Let me look." })
      end
      return uses[1] and values.merge(inputs.TOOL_USES, { content = uses })
    end

    local client = answering.client(t)
    local call = answering.call(client, params, use_tools, most + 1)
    if turns == 1 and is_varied then
      local varied = call
      is_varied, turns = false, 0
      call = answering.call(client, params, use_tools, most + 1)
      if turns > 1 then
        t:check("message:members:reads-any-form", varied)
          :that(false, "tool uses after a text are taken like the plain form", varied:describe())
      end
    end

    if turns < 2 then
      t:skip(("needs %s to go on after a tool use, and it gave %s"):format(params.name, call:describe()))
    end
    local id = protocol.is_modern(t.revision) and "sampling:tools:loop-bounded"
      or "input:request:completes-call"
    t:check(id, call)
      :that(call.response, "a response", call:describe())
      :that(turns <= most or not protocol.is_modern(t.revision), ("at most %d turns"):format(most), "more")
  end,
}
