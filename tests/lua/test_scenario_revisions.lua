-- A scenario is played at every revision that its requirements bind.
local catalogue = require("harness.lua.rules.catalogue")
local expect = require("tests.lua.expect")
local loader = require("harness.lua.scenario.loader")
local main = require("harness.lua.commands.main")
local protocol = require("harness.lua.mcp.protocol")
local values = require("harness.lua.core.values")

local tests = {}

-- Why each is not played at some revision that one of its checks binds, or, if it names no check, at all of them.
local NARROWER = {
  ["client/auth/base-url"] = "later revisions have no default endpoints",
  ["client/auth/code-flow"] = "base-url plays the flow of 2025-03-26",
  ["client/auth/discovery"] = "the earlier revisions have one place for each document",
  ["client/auth/every-request"] = "it needs a server's own request, and the earlier revisions have the same streams",
  ["client/auth/offline-access"] = "only the stateless revision speaks of offline_access",
  ["client/auth/token-endpoint"] = "no earlier revision has resource metadata",
  ["client/auth/two-servers"] = "no earlier revision has resource metadata",
  ["client/caching/pages"] = "it needs cache hints",
  ["client/cancellation/crossed"] = "it needs a server's own request",
  ["client/cancellation/timeout"] = "the first revision says nothing of timeouts",
  ["client/http/failed-post"] = "it needs Streamable HTTP",
  ["client/input/full"] = "the earlier revisions lack many of the members",
  ["client/lifecycle/bare-server"] = "it needs a handshake",
  ["client/pagination/new-session"] = "it needs a session",
  ["client/sampling/tools"] = "it needs tools in sampling",
  ["client/streams/broken"] = "it needs a stream that can be resumed",
  ["client/streams/get-again"] = "it needs the GET stream",
  ["client/streams/polling"] = "only one revision lets a server close a stream early",
  ["client/tasks/output-schema"] = "it needs tasks",
  ["client/tools/meta"] = "the keys of _meta have no grammar before",
  ["client/tools/structured"] = "it needs structured content",
  ["client/variety/failed-tool"] = "it needs an outputSchema",
  ["client/variety/tasks"] = "it needs tasks",
  ["server/auth/session"] = "it needs a session",
  ["server/cancellation/withdrawn"] = "it needs a server's own request",
  ["server/circumstances/two-clients"] = "it needs Streamable HTTP",
  ["server/elicitation/fields"] = "its fixtures are of one revision",
  ["server/elicitation/refusal"] = "it needs elicitation",
  ["server/elicitation/url"] = "it needs the URL mode",
  ["server/eras/side-by-side"] = "it needs a session",
  ["server/http/mirrored-values"] = "it needs Mcp-Param headers",
  ["server/input/request"] = "mrtr/input-round plays the other era",
  ["server/input/undeclared"] = "mrtr/undeclared-input plays the other era",
  ["server/jsonrpc/own-requests"] = "it needs a server's own request",
  ["server/legacy-tasks/cancel"] = "it needs the tasks of one revision",
  ["server/mrtr/undeclared-input"] = "input/undeclared plays the other era",
  ["server/replicas/sessions"] = "it needs a handshake",
  ["server/sampling/tool-loop"] = "it needs tools in sampling",
  ["server/sessions/version-header"] = "it needs the version header",
  ["server/streams/polling"] = "only one revision lets a server close a stream early",
  ["server/subscriptions/notify"] = "it needs subscriptions/listen",
  ["server/subscriptions/unsubscribe"] = "it needs resources/unsubscribe",
  ["server/tasks/several"] = "it needs the tasks extension",
  ["server/variety/handshake"] = "it needs a handshake",
  ["server/variety/subscriptions"] = "it needs subscriptions/listen",
}

local by_id = require("harness.lua.rules.index").of(catalogue.built_in()).by_id

local function unplayed(scenario, ids)
  return values.filter(protocol.REVISIONS, function(revision)
    local is_bound = not ids[1]
    for _, id in ipairs(ids) do
      is_bound = is_bound or values.has(by_id[id].revisions, revision)
    end
    return is_bound and not values.has(scenario.revisions, revision)
  end)
end

function tests.a_scenario_is_played_wherever_one_of_its_own_checks_binds()
  local gaps = {}
  for _, scenario in ipairs(main({ job = "describe", files = {} }).scenarios) do
    local name = scenario.case and scenario.name:sub(1, -#scenario.case - 2) or scenario.name
    local missing = unplayed(scenario, loader.load_built_in(name).declared.checks or {})
    gaps[name] = missing[1] and table.concat(missing, " ")
  end
  for name in pairs(NARROWER) do
    gaps[name] = not gaps[name] and "needs no exception" or nil
  end
  expect(gaps, {})
end

function tests.a_pinned_catalogue_gains_no_revision_and_no_policy()
  for version, is_new in pairs({ [2] = false, [3] = true }) do
    local pinned = main({ job = "describe", files = {}, catalogue = version })
    local lost = values.filter(pinned.scenarios, function(scenario)
      return scenario.name == "client/http/lost-stream"
    end)[1]
    expect(values.has(lost.revisions, "2024-11-05"), is_new)
    local defaults = values.filter(pinned.requirements, function(requirement)
      return requirement.by_default
    end)
    expect(defaults[1] ~= nil, is_new)
  end
end

return tests
