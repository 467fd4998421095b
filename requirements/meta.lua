-- The keys of _meta, and the values of those that carry a trace.
local grammar = require("harness.lua.mcp.meta")

local KEY = "*/basic/index#_meta/"

requirement "meta:key:well-formed" {
  level = "MUST",
  role = "both",
  since = "2025-06-18",
  statements = { KEY .. 2, KEY .. 3, KEY .. 5 },
  summary = "A key of _meta is a name, after an optional prefix of dotted labels and one slash.",
  reading = "A name has no characters but letters, digits, hyphens, underscores and dots. The rule covers "
    .. "each _meta that the schema has.",
  trigger = "a message with _meta",
  parts = { "_meta" },
  on_part = function(check, meta)
    for key in pairs(meta) do
      check:value(grammar.is_key(key), "a key such as com.example/name", "the _meta key", key)
    end
  end,
}

requirement "meta:trace:well-formed" {
  level = "MUST",
  role = "both",
  since = "2026-07-28",
  statements = { "basic/index#_meta/17" },
  summary = "traceparent, tracestate and baggage in _meta have the formats of the W3C.",
  reading = "tracestate and baggage may be empty.",
  trigger = "a message whose _meta carries a trace",
  parts = { "_meta" },
  on_part = function(check, meta)
    for _, key in ipairs(grammar.TRACE_KEYS) do
      local value = meta[key]
      if value ~= nil then
        check:value(
          type(value) == "string" and grammar[key](value),
          "the W3C's format of " .. key,
          key,
          value
        )
      end
    end
  end,
}

requirement "meta:given:kept" {
  added = 3,
  level = "POLICY",
  profile = "robustness",
  by_default = 3,
  role = "client",
  since = "2026-07-28",
  page = "basic/index#_meta",
  summary = "A client that passes the application's _meta on does so also when it adds a progress token.",
  harm = "wrong-data",
  matters = "Traces and other metadata are lost on just those calls that report progress.",
  mend = "Merge the progress token into the _meta that the application gave.",
}

requirement "meta:key:reserved-values-not-assumed" {
  level = "MUST",
  role = "both",
  since = "2025-06-18",
  statements = { KEY .. 1 },
  summary = "Nothing is assumed about the values under reserved keys of _meta.",
  unobservable = "The text names no behaviour that would show an assumption.",
}

requirement "meta:key:reverse-dns" {
  level = "SHOULD",
  role = "both",
  since = "2025-11-25",
  statements = { KEY .. 4 },
  summary = "The prefix of a _meta key is a domain name in reverse.",
  unobservable = "Almost any word is now a top-level domain, so the order of labels cannot be told.",
}
