-- A conversation on stdio, shown to the built-in rules with no process and no socket.
local Judge = require("harness.lua.rules.judge")
local Recorder = require("harness.lua.trace.recorder")
local catalogue = require("harness.lua.rules.catalogue")
local json = require("native.json")
local protocol = require("harness.lua.mcp.protocol")
local values = require("harness.lua.core.values")

local Traffic = {}
Traffic.__index = Traffic

function Traffic.new(revision)
  local self =
    setmetatable({ revision = revision, judge = Judge.new(catalogue.built_in(), "both", revision) }, Traffic)
  self.recorder = Recorder.new({
    revision = revision,
    judge = self.judge,
    on_message = function(message)
      self.latest = message
    end,
  })
  self.channel = self.recorder:open("stdio")
  return self
end

---Returns the message as the rules saw it.
function Traffic:send(from, fields)
  self.recorder:bytes(
    "data",
    self.channel,
    from,
    json.encode(values.merge({ jsonrpc = "2.0" }, fields)) .. "\n"
  )
  return self.latest
end

---A modern client's request.
function Traffic:request(id, method, meta)
  meta = values.merge(meta, {
    [protocol.META.protocol_version] = self.revision,
    [protocol.META.client_capabilities] = {},
    [protocol.META.client_info] = { name = "client", version = "1" },
  })
  return self:send("client", { id = id, method = method, params = { _meta = meta } })
end

---A modern server's result.
function Traffic:answer(id, result)
  local common =
    { resultType = "complete", _meta = { [protocol.META.server_info] = { name = "server", version = "1" } } }
  return self:send("server", { id = id, result = values.merge(common, result) })
end

---Each as "ID ROLE REVISION", sorted.
function Traffic:broken()
  local broken = {}
  for _, finding in ipairs(self.judge.findings) do
    broken[("%s %s %s"):format(finding.id, finding.role, finding.revision)] = finding.broken > 0 or nil
  end
  return values.keys(broken)
end

return Traffic
