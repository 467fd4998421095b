-- The scenarios of the official conformance suite, as of 0.2.0-alpha.12, and what stands for each of
-- them here: the scenarios that name it in their `official`.
local json = require("native.json")
local values = require("harness.lua.core.values")

---@class OfficialScenario
---@field name string
---@field requirements string[] the IDs that a baseline's entry for it waives
---@field scenarios? string[] where they are waived, if not everywhere
---@field partial? boolean it may check more than these do, so their passing does not make it stale

local NAMES = {
  server = [[
    caching completion-complete dns-rebinding-protection elicitation-sep1034-defaults
    elicitation-sep1330-enums http-custom-header-server-validation http-header-validation
    input-required-result-basic-elicitation input-required-result-basic-list-roots
    input-required-result-basic-sampling input-required-result-capability-check
    input-required-result-ignore-extra-params input-required-result-missing-input-response
    input-required-result-multi-round input-required-result-multiple-input-requests
    input-required-result-non-tool-request input-required-result-request-state
    input-required-result-result-type input-required-result-tampered-state
    input-required-result-unsupported-methods input-required-result-validate-input json-schema-2020-12
    logging-set-level ping prompts-get-embedded-resource prompts-get-simple prompts-get-with-args
    prompts-get-with-image prompts-list resources-list resources-read-binary resources-read-text
    resources-subscribe resources-templates-read resources-unsubscribe sep-2164-resource-not-found
    server-initialize server-session-lifecycle server-sse-multiple-streams server-sse-polling
    server-stateless tasks-capability-negotiation tasks-dispatch-and-envelope tasks-lifecycle
    tasks-mrtr-composition tasks-mrtr-input tasks-request-headers tasks-request-state-removal
    tasks-required-task-error tasks-status-notifications tasks-wire-fields tools-call-audio
    tools-call-elicitation tools-call-embedded-resource tools-call-error tools-call-image
    tools-call-mixed-content tools-call-sampling tools-call-simple-text tools-call-with-logging
    tools-call-with-progress tools-list
  ]],
  client = [[
    auth/2025-03-26-oauth-endpoint-fallback auth/2025-03-26-oauth-metadata-backcompat
    auth/authorization-server-migration auth/basic-cimd auth/client-credentials-basic
    auth/client-credentials-jwt auth/dpop auth/dpop-nonce auth/enterprise-managed-authorization
    auth/iss-normalized auth/iss-not-advertised auth/iss-supported auth/iss-supported-missing
    auth/iss-unexpected auth/iss-wrong-issuer auth/metadata-default auth/metadata-issuer-mismatch
    auth/metadata-var1 auth/metadata-var2 auth/metadata-var3 auth/offline-access-not-supported
    auth/offline-access-scope auth/pre-registration auth/resource-mismatch auth/scope-from-scopes-supported
    auth/scope-from-www-authenticate auth/scope-omitted-when-undefined auth/scope-retry-limit
    auth/scope-step-up auth/token-endpoint-auth-basic auth/token-endpoint-auth-none
    auth/token-endpoint-auth-post auth/wif-jwt-bearer elicitation-sep1034-client-defaults
    http-custom-headers http-invalid-tool-headers http-standard-headers initialize
    json-schema-2020-12-preservation json-schema-ref-no-deref request-metadata sep-2322-client-request-state
    sep-2640-client-no-prefetch sep-2640-client-verify-digest sep-2640-client-verify-frontmatter
    sep-2640-client-verify-size sse-retry tools_call
  ]],
}

-- Each of these checks just what one requirement does.
local EQUIVALENTS = {
  ["server-initialize"] = "lifecycle:handshake:result-shape",
  ["input-required-result-capability-check"] = "mrtr:result:declared-inputs-only",
  ["initialize"] = "lifecycle:handshake:initialize-shape",
  ["http-standard-headers"] = "http:headers:mirror-body",
}

---@param role Role
---@param scenarios table[] as described
---@return OfficialScenario[]
local function counterparts(role, scenarios)
  local all, by_name = json.array(), {}
  for name in NAMES[role]:gmatch("%S+") do
    by_name[name] = { name = name, scenarios = json.array(), requirements = json.array(), partial = true }
    table.insert(
      all,
      EQUIVALENTS[name] and { name = name, requirements = { EQUIVALENTS[name] } } or by_name[name]
    )
  end
  for _, scenario in ipairs(scenarios) do
    for _, name in ipairs(values.has(scenario.roles, role) and scenario.official or {}) do
      local official = by_name[name]
        or error(("%s: the official suite has no %s"):format(scenario.name, name), 0)
      table.insert(official.scenarios, scenario.name)
      for _, id in ipairs(scenario.checks) do
        official.requirements[#official.requirements + 1] = not values.has(official.requirements, id) and id
          or nil
      end
    end
  end
  return all
end

---@param scenarios table[]
---@return table<Role, OfficialScenario[]>
return function(scenarios)
  return { client = counterparts("client", scenarios), server = counterparts("server", scenarios) }
end
