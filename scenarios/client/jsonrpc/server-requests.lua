local ids = require("scenarios.lib.ids")
local interrogate = require("scenarios.lib.interrogate")

return scenario {
  title = "A legacy server makes requests with ids of each type, and one for an unknown method",
  through = "2025-11-25",
  checks = { "jsonrpc:method:client:unknown-32601", "jsonrpc:request:client:answered" },
  run = function(t)
    interrogate(t, function(ask)
      for _, id in ipairs(ids.AWKWARD) do
        local response = ask(id, "ping")
        t:check("jsonrpc:request:client:answered")
          :that(response, "a response to id " .. values.show(id, 40), "none in time")
        if not response then
          return
        end
      end

      local refusal = ask("unknown", "mcpspar/no-such-method")
      t:check("jsonrpc:method:client:unknown-32601")
        :equal(values.get(refusal, "error", "code"), protocol.METHOD_NOT_FOUND, "the error's code")
      -- The rules see whether an error keeps the type of its id.
      if refusal and t:catalogue_has(3) then
        ask(4242, "mcpspar/no-such-method")
      end
    end)
  end,
}
