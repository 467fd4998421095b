-- Servers that tell of too few changes, or too many.
local Server = require("peers.server")
local Session = require("peers.server.session")
local edits = require("peers.reference.faults.edits")
local features = require("peers.server.features")
local protocol = require("harness.lua.mcp.protocol")
local serving = require("peers.reference.faults.serving")

local TOPIC, RESOURCES = "server/subscriptions/", "subscriptions:resources:"

local function silent(requirement, scenario, method)
  return {
    requirement = requirement,
    name = "never sends " .. method,
    scenario = TOPIC .. scenario,
    transport = "stdio",
    stalls = true,
    apply = edits.wrapping(Server, "publish", function(original, server, published, params)
      if published ~= method then
        original(server, published, params)
      end
    end),
  }
end

local function silent_about(list)
  local requirement = ("subscriptions:changes:%s-announced"):format(list)
  return silent(requirement, "list-changed/" .. list, ("notifications/%s/list_changed"):format(list))
end

local function lacking(method, transport)
  return {
    requirement = RESOURCES .. "subscribe-served",
    name = "has no " .. method,
    scenario = TOPIC .. "subscribe",
    transport = transport,
    apply = function()
      features.legacy[method] = nil
    end,
  }
end

return {
  {
    requirement = "subscriptions:changes:declared-only",
    name = "tells of changes to its prompts, and does not declare that",
    scenario = TOPIC .. "notify",
    transport = "stdio",
    apply = edits.server_results("server/discover", function(result)
      result.capabilities.prompts.listChanged = nil
    end),
  },
  silent_about("tools"),
  silent_about("prompts"),
  silent_about("resources"),
  silent(RESOURCES .. "updates-delivered", "resource-update", "notifications/resources/updated"),
  lacking("resources/subscribe", "http"),
  lacking("resources/unsubscribe", "stdio"),
  {
    requirement = RESOURCES .. "subscribed-only",
    name = "tells every session of every update",
    scenario = TOPIC .. "resource-update",
    apply = edits.wrapping(Session, "wants", function()
      return true
    end),
  },
  {
    requirement = RESOURCES .. "subscribed-only",
    name = "only pretends to unsubscribe",
    scenario = TOPIC .. "unsubscribe",
    apply = edits.wrapping(features.legacy, "resources/unsubscribe", function(_, call)
      call:result()
    end),
  },
  {
    requirement = RESOURCES .. "subscribed-only",
    name = "needs an unsubscribe for each subscribe",
    scenario = TOPIC .. "unsubscribe",
    transport = "stdio",
    apply = function()
      local counts = {}
      for method, step in pairs({ ["resources/subscribe"] = 1, ["resources/unsubscribe"] = -1 }) do
        edits.wrapping(features.legacy, method, function(_, call)
          local uri = call.params.uri
          counts[uri] = (counts[uri] or 0) + step
          call:session().subscribed[uri] = counts[uri] > 0 or nil
          call:result()
        end)()
      end
    end,
  },
  {
    requirement = "subscriptions:listen:server:acknowledges-truly",
    name = "leaves the resources out of its acknowledgment",
    scenario = TOPIC .. "resource-update",
    transport = "stdio",
    apply = serving.sending(protocol.ACKNOWLEDGED, function(params)
      params.notifications.resourceSubscriptions = nil
    end),
  },
  {
    requirement = "subscriptions:listen:server:acknowledges-truly",
    name = "acknowledges changes to prompts, and has none",
    scenario = TOPIC .. "acknowledge",
    transport = "stdio",
    apply = serving.hiding("prompts"),
  },
  {
    requirement = RESOURCES .. "updates-delivered",
    name = "keeps one subscription for each session",
    scenario = TOPIC .. "unsubscribe",
    transport = "stdio",
    revision = "2025-11-25",
    stalls = true,
    apply = edits.wrapping(features.legacy, "resources/subscribe", function(original, call)
      call:session().subscribed = {}
      original(call)
    end),
  },
}
