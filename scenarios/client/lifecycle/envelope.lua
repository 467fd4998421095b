local mrtr = require("scenarios.lib.mrtr")

-- The rules watch this traffic; the scenario has only to bring about every kind of request.
local TRACE = "com.example/trace"
local COMPLETE =
  { ref = { type = "ref/prompt", name = "test_simple_prompt" }, argument = { name = "topic", value = "b" } }

return scenario {
  title = "A client makes every kind of request, each of which needs the envelope",
  added = 1,
  checks = { "meta:given:kept" },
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
    local traced, before =
      values.merge(mrtr.PARAMS["tools/call"], { _meta = { [TRACE] = "t1" } }), #server:received("tools/call")
    connection:try("tools/call", traced)
    connection:try(
      "tools/call",
      t:catalogue_has(3) and traced or mrtr.PARAMS["tools/call"],
      { progress = true }
    )
    local plain, with_progress = table.unpack(server:received("tools/call"), before + 1)
    -- A driver may have no way to pass _meta on.
    if with_progress and plain.meta[TRACE] and not t.served then
      t:check("meta:given:kept", plain, with_progress)
        :equal(with_progress.meta[TRACE], "t1", "beside a progress token, " .. TRACE)
    end

    if t:has("listen") then
      connection:listen({ toolsListChanged = true })
    end
  end,
}
