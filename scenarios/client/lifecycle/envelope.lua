local mrtr = require("scenarios.lib.mrtr")

-- The rules watch this traffic; the scenario has only to bring about every kind of request.
local COMPLETE =
  { ref = { type = "ref/prompt", name = "test_simple_prompt" }, argument = { name = "topic", value = "b" } }

return scenario {
  title = "A client makes every kind of request, each of which needs the envelope",
  added = 1,
  cases = {
    auto = { needs = { "mode-auto" }, mode = "auto" },
    pinned = { needs = { "mode-pin" } },
  },
  run = function(t, case)
    local server = t:server()
    local connection = t.subject:connect(server, { mode = case.mode or t.revision })
    t:control(connection:request("tools/list"))

    for _, method in ipairs({ "prompts/list", "resources/list", "resources/templates/list" }) do
      connection:try(method)
    end
    for _, method in ipairs(values.keys(mrtr.PARAMS)) do
      connection:try(method, mrtr.PARAMS[method])
    end
    connection:try("completion/complete", COMPLETE)

    -- The caller's own _meta, or the SDK's progress token, must not push the envelope out.
    connection:try(
      "tools/call",
      values.merge(mrtr.PARAMS["tools/call"], { _meta = { ["com.example/trace"] = "t1" } })
    )
    connection:try("tools/call", mrtr.PARAMS["tools/call"], { progress = true })

    if t:has("listen") then
      connection:listen({ toolsListChanged = true })
    end
  end,
}
