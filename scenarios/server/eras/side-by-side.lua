local CheckedServer = require("scenarios.lib.checked.server")
local calls = require("scenarios.lib.calls")

local CONTENT = { "test_resource_link", "test_audio_content", "test_structured_content" }
local ARGUMENTS = { test_structured_content = { a = 1, b = 2 } }

return scenario {
  title = "A legacy session is served before and after clients of each other revision",
  since = "2025-03-26",
  through = "2025-11-25",
  transport = "http",
  added = 3,
  circumstances = false,
  checks = { "jsonrpc:request:served-again" },
  run = function(t)
    local checked = CheckedServer.new(t)
    local client = checked:client()
    if not client.session_id then
      t:not_applicable("the server has no sessions, and so cannot tell its clients apart")
    end
    -- What these give is spelled differently in each revision.
    local function use()
      client:request(t:has("tools") and "tools/list" or "ping")
      for _, name in ipairs(CONTENT) do
        if calls.suits(name, t.revision) and t:has_fixture(name) and not t:stand_in(name) then
          client:request("tools/call", { name = name, arguments = ARGUMENTS[name] or {} })
        end
      end
    end

    use()
    for _, revision in ipairs(protocol.REVISIONS) do
      -- Every server has an answer to a legacy revision that it does not speak.
      local is_possible = values.has(t.job.subject.revisions, revision) or not protocol.is_modern(revision)
      if is_possible and revision ~= t.revision and checked:review() then
        local other = t:client({ revision = revision, handshake = false })
        if protocol.is_modern(revision) then
          other:request("server/discover")
        elseif not other.sse then
          other:initialize()
        end
        use()
        other:close()
      end
    end
    checked:finish()
  end,
}
