local builders = require("peers.server.builders")
local driven = require("scenarios.lib.driven")
local watching = require("scenarios.lib.watching")

local ID, CHANGED, SETTLING_MS = "subscriptions:changes:none-lost", "notifications/tools/list_changed", 50

return scenario {
  title = "The tools change again while a client that watches them is fetching the first change",
  since = "2024-11-05",
  added = 3,
  needs = { "watch" },
  circumstances = false,
  checks = { ID },
  run = function(t)
    driven(t, "say what the application was told")
    local server = t:server { tools = {} }
    local watched = watching.connect(t, server)
    t:control(watched.connection)
    local function is_listening()
      return values.filter(server.subscriptions, function(listen)
        return listen:wants(CHANGED)
      end)[1]
    end
    if not (protocol.is_modern(t.revision) and t:wait(is_listening) or server:outlet()) then
      t:skip("needs a client that listens for changes to the tools")
    end
    local function add(name)
      server.tools[name] = builders.tool(builders.always(builders.tool_result(name)))
      server:publish(CHANGED)
    end
    local function learns(name)
      return t:wait(function()
        return watched:has_learned("tools", name)
      end)
    end

    server:once("tools/list", function(call)
      local stale = json.array({ values.merge(server.tools.first.listed, { name = "first" }) })
      add("second")
      t:pause(t:scaled(SETTLING_MS))
      call:result({ tools = stale })
    end)
    add("first")

    if not learns("first") then
      t:skip("needs a client that fetches the tools when they change")
    end
    t:check(ID):that(learns("second"), "the application gets the list with the second change", "it does not")
  end,
}
