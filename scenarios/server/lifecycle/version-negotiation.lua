local ECHO = "lifecycle:version:echo-or-counter-offer"

return scenario {
  title = "A legacy client asks for a version that the server has, and for some that no server has",
  through = "2025-11-25",
  run = function(t)
    local function greet(version)
      local client = t:client { handshake = false }
      local hello = client:greet(version)
      client:close()
      return hello, values.get(hello.result, "protocolVersion")
    end
    local echoed = {}
    local function check_echo(version, offer)
      if not echoed[version] then
        local hello, agreed = greet(version)
        t:check(ECHO, offer):succeeded(hello, "initialize"):equal(agreed, version, "protocolVersion")
        echoed[version] = true
      end
    end

    check_echo(t.revision)
    for _, unknown in ipairs({ "2099-01-01", "1.0.0" }) do
      local hello, offer = greet(unknown)
      local check = t:check(ECHO, hello):that(hello.response, "a counter-offer or an error", hello:describe())
      if type(offer) == "string" then
        check:value(offer ~= unknown, "a version that the server has", "protocolVersion", offer)
        check_echo(offer, hello)
        t:check("lifecycle:version:counter-offers-latest", hello)
          :value(offer >= t.revision, t.revision .. " or newer, since it has that", "protocolVersion", offer)
      end
    end
  end,
}
