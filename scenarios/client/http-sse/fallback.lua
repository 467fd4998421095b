return scenario {
  title = "The URL refuses a POST, and opens an HTTP+SSE stream",
  since = "2024-11-05",
  transport = "http",
  needs = { "sse-fallback" },
  checks = { "http-sse:fallback:on-refused-post" },
  run = function(t)
    for _, status in ipairs(t.by_hand and { 405 } or { 400, 404, 405 }) do
      local version = protocol.is_modern(t.revision) and protocol.newest_with("http_sse") or t.revision
      local server = t:server { era = "legacy", sse = true, legacy_versions = { version } }
      server:on(function(call)
        return call.message and not call.sse
      end, http.status(status))

      local listed = t.subject:connect(server, { transport = false }):request("tools/list")

      t:check("http-sse:fallback:on-refused-post", t:arrived(server:received()[1])):succeeded(listed)
    end
  end,
}
