local CheckedServer = require("scenarios.lib.checked.server")
local exclusions = require("peers.client.exclusions")
local listening = require("scenarios.lib.listening")
local members = require("harness.lua.mcp.variations.members")
local probes = require("scenarios.lib.probes")
local variations = require("harness.lua.mcp.variations")

local LISTS, UPDATE = { "tools", "prompts", "resources" }, "test_trigger_resource_update"
-- Careless code takes these for absent.
local IDS = { 0, "" }

---@param t Context
---@return string[] uris several, unless a stand-in has only one
local function resources_of(t)
  local uris = {}
  for _, word in ipairs(t:has("resources.subscribe") and t:has_fixture(UPDATE) and { "a", "b", "c" } or {}) do
    local uri = listening.resource(t, "variety-" .. word)
    uris[#uris + 1] = not (values.has(uris, uri) or exclusions.covers(t.job.excluded, uri)) and uri or nil
  end
  return uris
end

---@param t Context
---@param plain table
---@return table[] filters the plain one, and others that between them have each legal form of its members
local function forms_of(t, plain)
  local message, filters = { params = { notifications = plain } }, { plain }
  local all = values.filter(
    members.of(t.revision, "subscriptions/listen", "params", message.params),
    function(each)
      return each.kind == "member" and each.path[2] == "notifications" and each.value ~= nil
    end
  )
  for i, group in ipairs(variations.together(all)) do
    filters[i + 1] = variations.apply(message, group).params.notifications
  end
  -- This one asks for nothing, and not for everything.
  filters[#filters + 1] = {}
  return filters
end

-- That each form is acknowledged is for server/variety/session. The rules judge what is delivered.
return scenario {
  title = "Subscriptions have awkward ids and filters of each legal form, and all that they could ask for changes",
  added = 3,
  checks = {
    "subscriptions:changes:prompts-announced",
    "subscriptions:changes:resources-announced",
    "subscriptions:changes:tools-announced",
    "subscriptions:resources:updates-delivered",
  },
  circumstances = false,
  alone = "with-changes",
  run = function(t)
    local uris = resources_of(t)
    local changes = values.filter(LISTS, function(list)
      return t:has(list .. ".listChanged") and t:has_fixture(listening.fixture_for(list))
    end)
    if not (changes[1] or uris[1]) then
      t:skip("needs a fixture that makes a change, such as test_trigger_tool_change")
    end
    local checked = CheckedServer.new(t)
    local client = checked:client()

    local filters = forms_of(t, { toolsListChanged = true, resourceSubscriptions = uris[1] and uris })
    for i, filter in ipairs(filters) do
      client:listen(filter, { id = IDS[i] })
    end
    -- The end of one that asks for all the same must take nothing from them.
    local all = values.merge(filters[1], { promptsListChanged = true, resourcesListChanged = true })
    checked:cancel(client:listen(all))
    probes.follow_up(client)
    for _, what in ipairs(values.join(changes, uris)) do
      checked:change(client, what)
    end

    checked:finish()
  end,
}
