-- Servers that mishandle subscriptions.
local ServerCall = require("peers.server.call")
local edits = require("tests.faults.edits")
local features = require("peers.server.features")
local protocol = require("peers.protocol")
local tasks = require("harness.runtime.tasks")

local PREFIX, TAG = "subscriptions:listen:server:", protocol.META.subscription_id
local ACKNOWLEDGE, NOTIFY = "server/subscriptions/acknowledge/number-ids", "server/subscriptions/notify"
local ABORT = "server/subscriptions/abort"

local function on_listen(replacement)
  return edits.wrapping(features.modern, "subscriptions/listen", replacement)
end

local function after_abort(act)
  return on_listen(function(original, call)
    original(call)
    tasks.wait(function()
      return not call:is_open()
    end)
    act(call)
  end)
end

return {
  {
    requirement = PREFIX .. "acknowledges-first",
    name = "notifies before acknowledging",
    scenario = ACKNOWLEDGE,
    apply = on_listen(function(original, call)
      call:notify("notifications/tools/list_changed")
      original(call)
    end),
  },
  {
    requirement = PREFIX .. "acknowledges-first",
    name = "completes without acknowledging",
    scenario = ACKNOWLEDGE,
    apply = on_listen(function(_, call)
      call:result()
    end),
  },
  {
    requirement = PREFIX .. "acknowledges-first",
    name = "tags with the id as a string",
    scenario = ACKNOWLEDGE,
    stalls = true,
    apply = edits.wrapping(ServerCall, "tag", function(original, call)
      return next(original(call)) and { [TAG] = tostring(call.id) } or {}
    end),
  },
  {
    requirement = PREFIX .. "tags-notifications",
    name = "tags only the acknowledgment",
    scenario = NOTIFY,
    stalls = true,
    apply = edits.server_sends(function(message)
      if message.method == "notifications/prompts/list_changed" then
        message.params._meta = nil
      end
    end),
  },
  {
    requirement = PREFIX .. "honours-filter",
    name = "sends every change to everyone",
    scenario = NOTIFY,
    apply = edits.wrapping(ServerCall, "wants", function()
      return true
    end),
  },
  {
    requirement = PREFIX .. "survives-abort",
    name = "crashes when a listen is aborted",
    scenario = ABORT,
    apply = after_abort(function()
      os.exit(70)
    end),
  },
  {
    requirement = PREFIX .. "survives-abort",
    name = "drops every listen when one is aborted",
    scenario = ABORT,
    stalls = true,
    apply = after_abort(function(call)
      call.server.subscriptions = {}
    end),
  },
  {
    requirement = PREFIX .. "silent-after-abort",
    name = "ignores a cancelled listen",
    scenario = ABORT,
    transport = "stdio",
    apply = edits.wrapping(ServerCall, "is_open", function()
      return true
    end),
  },
}
