-- Discovery, and the legacy handshake.
local values = require("harness.runtime.values")

---@type Feature
return {
  modern = {
    ["server/discover"] = function(call)
      local server = call.server
      call:result({ supportedVersions = server.versions, capabilities = server:offers(call.message.revision) })
    end,
  },
  legacy = {
    initialize = function(call)
      local server, asked = call.server, call.params.protocolVersion
      local id = "session-" .. server.tape:new_id()
      local revision = values.has(server.legacy_versions, asked) and asked or server.legacy_versions[1]
      server.sessions[call.stdio or id] = { capabilities = call.params.capabilities, revision = revision }
      if call.http then
        call.http.headers["Mcp-Session-Id"] = id
      end
      call:result({
        protocolVersion = revision,
        capabilities = server:offers(revision),
        serverInfo = server.info,
      })
    end,
    ping = function(call)
      call:result()
    end,
  },
}
