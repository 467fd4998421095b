local COUNTER_OFFER, REFUSAL = "lifecycle:version:leaves-on-unknown", "lifecycle:handshake:refusal-reported"

local function offering(version)
  return rpc.exactly {
    protocolVersion = version,
    capabilities = { tools = {} },
    serverInfo = { name = "odd", version = "1" },
  }
end

local function refusing(code, status, supported)
  return rpc.error(
    code,
    { status = status, data = { supported = { supported }, requested = protocol.LEGACY } }
  )
end

return scenario {
  title = "The client and the server have no version in common",
  through = "2025-11-25",
  checks = { "lifecycle:handshake:refusal-reported", "lifecycle:version:leaves-on-unknown" },
  cases = {
    ["older-offer"] = { id = COUNTER_OFFER, reply = offering("1999-01-01") },
    ["newer-offer"] = { id = COUNTER_OFFER, reply = offering("2099-01-01") },
    ["offer-between"] = { added = 3, id = COUNTER_OFFER, reply = offering("2025-01-01"), transport = "http" },
    ["refused"] = { id = REFUSAL, reply = refusing(protocol.INVALID_PARAMS, 200, "1999-01-01") },
    ["modern-only-server"] = {
      id = REFUSAL,
      reply = refusing(protocol.UNSUPPORTED_VERSION, 400, "2099-01-01"),
    },
  },
  run = function(t, case)
    if not t.by_hand then
      t:control(t.subject:connect(t:server()):request("tools/list"))
    end
    local server = t:server()
    server:on("initialize", case.reply)

    local listed = t.subject:connect(server):request("tools/list")

    local check = t:check(case.id, t:arrived(server:received("initialize")[1]))
      :never(server:methods(), "tools/list")
      :failed(listed)
    if t:catalogue_has(3) then
      check:never(server:methods(), "notifications/initialized")
    end
  end,
}
