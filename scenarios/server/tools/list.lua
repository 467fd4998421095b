local walks = require("scenarios.lib.walks")

return scenario {
  title = "The tools are listed, whether or not the server declares any",
  since = "2024-11-05",
  official = { "tools-list" },
  checks = {
    "schema:definition:valid",
    "shape:server:tools",
    "tools:capability:declared",
    "tools:list:served",
    "tools:name:unique",
    "tools:name:well-formed",
  },
  run = function(t)
    local client, is_declared = t:client(), t.capabilities.tools ~= nil
    local first = client:request("tools/list", {}, { deliberate = not is_declared })
    local tools = values.get(first.result, "tools")
    if not is_declared and not values.get(tools, 1) then
      t:not_applicable("the server neither declares nor lists tools")
    end

    if not is_declared then
      return
    end

    -- The rule counts a name on two pages only if a second pass has it too.
    if walks.check_served(t:check("tools:list:served"), client, "tools/list").pages[2] then
      walks.follow(client, "tools/list")
    end
  end,
}
