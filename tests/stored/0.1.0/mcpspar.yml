catalogue: 1
profiles: []
revisions: [2026-07-28]
strict: true
baseline: known.yml
min-coverage: { must: 5 }
require: ["lifecycle:version:*"]
timeout: 10s
set:
  limit_nesting: 500
subjects:
  http:
    role: server
    url: http://127.0.0.1:{port}/mcp
    start: exec python3 echo_server.py '"echo"' {port}
    headers:
      Authorization: Bearer ${TOKEN}
