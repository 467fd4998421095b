-- Discovery, and the legacy handshake.
local Session = require("peers.server.session")
local builders = require("peers.server.builders")
local protocol = require("harness.lua.mcp.protocol")
local values = require("harness.lua.core.values")

local RETRY_MS = 10

---Closes the connection in mid-call where the revision allows that, and answers on the resumed stream.
---@param call ServerCall
local function reconnection(call)
  local session = call.http and not call.modern and call:session()
  if session and protocol.revision(session.revision).stream_polling then
    call:make_resumable():suspend(RETRY_MS)
  end
  call:result(builders.tool_result("reconnected"))
end

---@type Feature
return {
  modern = {
    ["server/discover"] = function(call)
      local server = call.server
      call:result({ supportedVersions = server.versions, capabilities = server:offers(call.message.revision) })
    end,
  },
  tools = { test_reconnection = builders.tool(reconnection) },
  legacy = {
    initialize = function(call)
      local server, asked = call.server, call.params.protocolVersion
      local id = server.session_id or Session.new_id()
      local revision = values.has(server.legacy_versions, asked) and asked or server.legacy_versions[1]
      local session =
        Session.begin(server, call.http and id or call.responder, revision, call.params.capabilities)
      if call.http then
        call.http.headers[server.session_header or "Mcp-Session-Id"] = id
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
