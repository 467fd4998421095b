-- Extensions: how they are named, and what happens when only one side has one.
local meta = require("harness.lua.mcp.meta")

local PAGE = "basic/versioning#extension-negotiation"

requirement "lifecycle:extensions:prefixed-identifier" {
  level = "MUST",
  role = "both",
  since = "2026-07-28",
  statements = { PAGE .. "/1" },
  summary = "An extension's identifier is a valid _meta key that has a prefix.",
  trigger = "capabilities that name an extension",
  parts = { "extensions" },
  on_part = function(check, extensions)
    for _, name in ipairs(values.keys(extensions)) do
      local is_valid = name:find("/", 1, true) and meta.is_key(name)
      check:value(is_valid, "an identifier such as com.example/name", "the extension", name)
    end
  end,
}

requirement "lifecycle:extensions:one-sided" {
  level = "MUST",
  role = "both",
  since = "2026-07-28",
  statements = { PAGE .. "/2" },
  summary = "The side that has an extension which the other lacks keeps to the core protocol, or gives an error.",
  reading = "An extension shows in a server's resultType, and in the methods that a client uses.",
  trigger = "a subject that declares an extension",
}

requirement "lifecycle:extensions:ignores-unknown" {
  level = "POLICY",
  profile = "robustness",
  by_default = 3,
  role = "both",
  since = "2026-07-28",
  page = PAGE,
  summary = "An extension that only the peer has makes no difference.",
}
