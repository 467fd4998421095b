local further = require("scenarios.lib.further")

local ECHO = "lifecycle:version:echo-or-counter-offer"

return scenario {
  title = "A legacy client asks for a version that the server has, and for some that no server has",
  through = "2025-11-25",
  checks = { "lifecycle:version:counter-offers-latest", "lifecycle:version:echo-or-counter-offer" },
  run = function(t)
    local function greet(version)
      local client = t:client { handshake = false }
      local hello = client:greet(version)
      client:close()
      return hello, values.get(hello.result, "protocolVersion")
    end
    local function check_echo(version, offer)
      local hello, agreed = greet(version)
      t:check(ECHO, offer):succeeded(hello, "initialize"):equal(agreed, version, "protocolVersion")
    end

    check_echo(t.revision)
    -- On stdio each handshake costs a process.
    local others = values.join({ "1.0.0" }, further.cases(t, { "2025-01-01", t.revision .. "-beta" }))
    for _, unknown in ipairs(values.join({ "2099-01-01" }, t.transport == "http" and others)) do
      local hello, offer = greet(unknown)
      local check = t:check(ECHO, hello):that(hello.response, "a counter-offer or an error", hello:describe())
      if type(offer) == "string" then
        check:value(offer ~= unknown, "a version that the server has", "protocolVersion", offer)
        -- A revision that was detected has a run of its own.
        if not values.has(t.job.subject.revisions, offer) then
          check_echo(offer, hello)
        end
        t:check("lifecycle:version:counter-offers-latest", hello)
          :value(offer >= t.revision, t.revision .. " or newer, since it has that", "protocolVersion", offer)
      end
    end
  end,
}
