-- Hosts that keep their lists fresh badly, and some that merely do it differently.
local coroutines = require("harness.lua.core.coroutines")
local edits = require("peers.reference.faults.edits")
local layer = require("peers.reference.layers.recovery")

local TOPIC = "client/recovery/"

local function waiting(ms)
  return function()
    layer.back_off_ms = ms
  end
end

local outlives_close = edits.wrapping(layer, "back_off", function(original, watch)
  original(watch)
  return true
end)

return {
  {
    requirement = "recovery:listen:resumes",
    name = "never listens again",
    scenario = TOPIC .. "outage/graceful",
    transport = "stdio",
    stalls = true,
    apply = edits.wrapping(layer, "back_off", function() end),
  },
  {
    requirement = "recovery:listen:backs-off",
    name = "listens again at once",
    scenario = { TOPIC .. "outage/graceful", TOPIC .. "outage/lost" },
    apply = waiting(0),
  },
  {
    requirement = "recovery:listen:one-for-both",
    name = "has a second subscription for the prompts",
    scenario = TOPIC .. "both-lists",
    apply = edits.wrapping(layer, "listen", function(_, watch)
      local client = watch.application.client
      client:send("subscriptions/listen", { notifications = { promptsListChanged = true } })
      return client:listen({ toolsListChanged = true })
    end),
  },
  {
    requirement = "recovery:listen:one-for-both",
    name = "listens twice after an outage",
    scenario = TOPIC .. "outage/lost",
    transport = "http",
    apply = edits.wrapping(layer, "listen", function(original, watch)
      watch.listens = (watch.listens or 0) + 1
      return watch.listens == 4 and original(watch) and original(watch) or original(watch)
    end),
  },
  {
    requirement = "recovery:catalogue:refetched",
    name = "fetches only the tools",
    scenario = TOPIC .. "outage/graceful",
    transport = "stdio",
    stalls = true,
    apply = edits.wrapping(layer, "refresh_all", function(_, watch)
      layer.refresh(watch, "tools")
    end),
  },
  {
    requirement = "recovery:catalogue:after-acknowledgment",
    name = "fetches before it listens, too",
    scenario = TOPIC .. "outage/lost",
    transport = "http",
    apply = edits.wrapping(layer, "listen", function(original, watch)
      layer.refresh_all(watch)
      return original(watch)
    end),
  },
  {
    requirement = "recovery:catalogue:after-acknowledgment",
    name = "fetches as soon as it has asked to listen",
    scenario = TOPIC .. "outage/graceful",
    transport = "stdio",
    apply = edits.wrapping(layer, "listen", function(original, watch)
      coroutines.spawn(function()
        layer.refresh(watch, "prompts")
      end)
      return original(watch)
    end),
  },
  {
    requirement = "recovery:refusal:does-not-spin",
    name = "takes -32601 for a passing fault",
    scenario = TOPIC .. "refusal/after-graceful",
    apply = edits.wrapping(layer, "is_refused_for_good", function() end),
  },
  {
    requirement = "recovery:refusal:does-not-spin",
    name = "keeps asking a legacy server to listen",
    scenario = TOPIC .. "refusal/legacy-server",
    transport = "http",
    apply = edits.wrapping(layer, "refresh_all", function(_, watch)
      for _ = 1, 5 do
        layer.listen(watch)
      end
    end),
  },
  {
    requirement = "recovery:close:leaves-nothing",
    name = "does not cancel its wait",
    scenario = TOPIC .. "close/graceful",
    apply = outlives_close,
  },
  {
    requirement = "recovery:close:leaves-nothing",
    name = "leaves its stream open",
    scenario = TOPIC .. "close/listening",
    transport = "http",
    stalls = true,
    apply = edits.wrapping(layer, "close", function() end),
  },
  {
    requirement = "recovery:reconnect:one-subscription",
    name = "keeps its old loop going beside the new one",
    scenario = TOPIC .. "reconnect/graceful",
    apply = outlives_close,
  },
  {
    name = "waits for longer",
    scenario = { TOPIC .. "outage/lost", TOPIC .. "close/lost" },
    transport = "http",
    apply = waiting(250),
  },
  {
    name = "tries once more after -32601",
    scenario = TOPIC .. "refusal/from-the-start",
    transport = "stdio",
    apply = edits.wrapping(layer, "is_refused_for_good", function(_, listen)
      local was_refused = listen.client.was_refused
      listen.client.was_refused = true
      return was_refused
    end),
  },
}
