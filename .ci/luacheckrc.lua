std = "lua54"
max_line_length = 120
self = false

local words =
  { "json", "values", "protocol", "META", "rpc", "http", "stdio", "scenario", "requirement", "advice" }
for _, folder in ipairs({
  "requirements",
  "scenarios/client",
  "scenarios/gateway",
  "scenarios/server",
  "tests/interop",
}) do
  files[folder] = { read_globals = words }
end

-- Type definitions declare and do not use.
files["harness/script/types"] = { unused = false, unused_args = false, globals = words }
files[".ci"] = { globals = { "std", "max_line_length", "self", "files" } }
