local walks = require("scenarios.lib.walks")

local LISTINGS = 3

return scenario {
  title = "The tools are listed several times, on two connections",
  needs = { "tools" },
  checks = { "tools:list:stable-order" },
  run = function(t)
    for _, is_fresh in ipairs({ false, true }) do
      local client = t:client({ fresh = is_fresh })
      for _ = 1, LISTINGS do
        local walk = walks.follow(client, "tools/list")
        t:control(walk.last)
        if not walk.keys[2] then
          t:skip("needs a server with two tools or more")
        end
      end
      client:close()
    end
  end,
}
