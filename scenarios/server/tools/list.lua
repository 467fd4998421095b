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
    if values.get(tools, 1) then
      t:check("tools:capability:declared", first)
        :value(is_declared, "the tools capability", "capabilities", t.capabilities)
    end
    if not is_declared then
      return
    end

    local seen = {}
    for _, name in ipairs(walks.check_served(t:check("tools:list:served"), client, "tools/list").keys) do
      t:check("tools:name:unique"):value(not seen[name], "each name once", "a second tool named", name)
      seen[name] = true
    end
  end,
}
