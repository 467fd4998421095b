local CheckedServer = require("scenarios.lib.checked.server")
local blocks = require("peers.blocks")

-- A fixture gives its kind of content also where the revision lacks that.
local CONTENT = {
  { name = "test_resource_link", kind = "resource_link" },
  { name = "test_audio_content", kind = "audio" },
  { name = "test_structured_content", kind = "text", arguments = { a = 1, b = 2 } },
}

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
      for _, tool in ipairs(CONTENT) do
        if blocks.has(t.revision, tool.kind) and t:has_fixture(tool.name) and not t:stand_in(tool.name) then
          client:request("tools/call", { name = tool.name, arguments = tool.arguments or {} })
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
