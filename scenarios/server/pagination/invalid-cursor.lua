local walks = require("scenarios.lib.walks")

local CURSORS = { "mcpspar never got this cursor!", "%\u{FFFD}mcpspar-1", ("!"):rep(2000) .. "mcpspar" }

return scenario {
  title = "Each listing is given cursors that the server never gave out",
  since = "2024-11-05",
  checks = { "pagination:cursor:invalid-32602", "pagination:cursor:stable" },
  run = function(t)
    local offered, client = walks.offered(t), t:client()
    for _, listing in ipairs(offered) do
      local control = client:request(listing.method)
      for _, cursor in ipairs(control.ok and CURSORS or {}) do
        client:request(listing.method, { cursor = cursor })
      end
      if control.ok then
        t:check("pagination:cursor:stable")
          :succeeded(client:request(listing.method), "the listing after invalid cursors")
      end
    end
  end,
}
