-- Discovery, and the legacy handshake.
local Session = require("peers.server.session")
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
      local id = Session.new_id()
      local revision = values.has(server.legacy_versions, asked) and asked or server.legacy_versions[1]
      local session =
        Session.begin(server, call.http and id or call.responder, revision, call.params.capabilities)
      if call.http then
        call.http.headers["Mcp-Session-Id"] = id
      else
        table.insert(session.outlets, call.sse or call.new(server, call.stdio))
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
