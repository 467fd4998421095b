-- Roots: in input_required, or in a legacy revision by a request.
local input_messages = require("requirements.lib.input_messages")
local inputs = require("harness.lua.mcp.inputs")
local refusals = require("requirements.lib.refusals")
local syntax = require("harness.lua.mcp.syntax")

local PAGE = "client/roots#"

requirement "roots:capability:declared" {
  level = "MUST",
  role = "client",
  needs = { "roots" },
  statements = { "*/" .. PAGE .. "capabilities/1" },
  summary = "A client that lists its roots declares the capability.",
  reading = "In 2026-07-28 it is due on each request that can be answered with input_required. An empty list "
    .. "does not show that a client has the feature.",
  parts = { "roots/list result" },
  on_part = input_messages.declares(inputs.ROOTS),
}

requirement "roots:list:file-uris" {
  level = "MUST",
  role = "client",
  needs = { "roots" },
  statements = { "*/" .. PAGE .. "root/1" },
  summary = "Each root is a file:// URI.",
  parts = { "Root" },
  on_part = function(check, root)
    local uri = root.uri
    check:value(syntax.is_uri(uri) and uri:sub(1, 7):lower() == "file://", "a file:// URI", "uri", uri)
  end,
}

requirement "roots:list:unsupported-32601" {
  level = "SHOULD",
  role = "client",
  through = "2025-11-25",
  statements = { PAGE .. "error-handling/1" },
  provoked = true,
  summary = "A client that has no roots capability answers roots/list with -32601.",
  on_flawed = refusals.with({ "undeclared-roots" }, { protocol.METHOD_NOT_FOUND }),
}

requirement "roots:changes:announced" {
  level = "MUST",
  role = "client",
  through = "2025-11-25",
  needs = { "roots-change" },
  statements = { PAGE .. "root-list-changes/1" },
  summary = "A client that declared roots.listChanged notifies the server when its roots change.",
}

requirement "roots:list:declared-only" {
  level = "SHOULD",
  role = "server",
  through = "2025-11-25",
  statements = { PAGE .. "implementation-guidelines/2" },
  summary = "Only a client that declared roots is asked for them.",
  trigger = "a request for the roots, as the fixture test_input_required_result_list_roots may make",
  methods = { inputs.ROOTS },
  on_request = function(check, request)
    local declared = request:capabilities("client")
    if declared then
      check:value(
        declared.roots,
        "no roots/list without the capability",
        "one for the capabilities",
        declared
      )
    end
  end,
}

requirement "roots:changes:tolerated" {
  level = "SHOULD",
  role = "server",
  through = "2025-11-25",
  page = PAGE .. "implementation-guidelines",
  summary = "The server goes on serving after it is told that the roots have changed, and no longer uses the old ones.",
}
