local calls = require("scenarios.lib.calls")
local probes = require("scenarios.lib.probes")
local stand_ins = require("harness.lua.scenario.stand_ins")
local walks = require("scenarios.lib.walks")

local function try(t, client, params, bend)
  local call = client:obtain("tools/call", params, bend)
  if not call.response and probes.is_forbidden(call) then
    t:skip("needs leave to call tools, and met with " .. call:describe())
  end
end

return scenario {
  title = "A call names no tool of the server's, or is malformed",
  since = "2024-11-05",
  needs = { "tools" },
  checks = {
    "tools:call:malformed-is-protocol-error",
    "tools:call:unknown-is-protocol-error",
    "tools:name:case-sensitive",
  },
  run = function(t)
    local client, has_fixture = t:client(), t:has_fixture("test_simple_text")
    if not calls.may_misname(t, client) then
      t:skip(
        'needs the stand-in "unknown", or --call NAME for every tool: a server that overlooks the name would run one'
      )
    end
    local walk = walks.follow(client, "tools/list")
    t:control(walk.pages[1])
    local plain = has_fixture
      and t:control(client:obtain("tools/call", { name = "test_simple_text", arguments = {} }))

    -- A server may go by how a name begins.
    local is_near = has_fixture and t:catalogue_has(3)
    try(
      t,
      client,
      { name = is_near and "test_simple_text_mcpspar" or "mcpspar_no_such_tool", arguments = {} }
    )
    if has_fixture and t:catalogue_has(3) and probes.is_unused(client, walk.keys, probes.INHERITED_NAME) then
      try(t, client, { name = probes.INHERITED_NAME, arguments = {} })
    end
    local own = stand_ins.in_role(t.job, t.revision, "unknown")
    if own then
      try(t, client, { name = own.calls[1].tool, arguments = own.calls[1].arguments })
    end
    if not protocol.revision(t.revision).tool_name_rules then
      return
    end

    if has_fixture and not t:stand_in("test_simple_text") then
      try(t, client, { name = "Test_Simple_Text", arguments = {} })
    end

    local malformed = { { arguments = {} }, { name = 7, arguments = {} } }
    -- JavaScript takes a list for an object.
    local no_object = t:catalogue_has(3) and { "none" } or "none"
    malformed[3] = plain and { name = plain.sent.params.name, arguments = no_object } or nil
    for _, params in ipairs(malformed) do
      try(t, client, params, { deliberate = true })
    end
  end,
}
