-- The keys of _meta, and the values of those that carry a trace.
local grammar = require("harness.lua.mcp.meta")

local KEY = "*/basic/index#_meta/"

---The members of a result or of params whose items may have a _meta of their own.
local LISTS =
  { "tools", "prompts", "resources", "resourceTemplates", "contents", "content", "messages", "roots" }

---@param check Check
---@param holder any
local function check_keys(check, holder)
  if not values.is_object(holder) then
    return
  elseif holder._meta then
    for key in pairs(values.object(holder._meta)) do
      check:value(grammar.is_key(key), "a key such as com.example/name", "the _meta key", key)
    end
  end
  -- The content of a form's answer is the user's own.
  if holder.role then
    check_keys(check, holder.content)
  end
  if holder.type == "resource" then
    check_keys(check, holder.resource)
  end
  for i = 1, #LISTS do
    if holder[LISTS[i]] then
      for _, item in ipairs(values.array(holder[LISTS[i]])) do
        check_keys(check, item)
      end
    end
  end
end

requirement "meta:key:well-formed" {
  level = "MUST",
  role = "both",
  since = "2025-06-18",
  statements = { KEY .. 2, KEY .. 3, KEY .. 5 },
  summary = "A key of _meta is a name, after an optional prefix of dotted labels and one slash.",
  reading = "A name has no characters but letters, digits, hyphens, underscores and dots. The rule also covers the "
    .. "_meta of what is listed, and of content.",
  trigger = "a message with _meta",
  on_message = function(check, message)
    check_keys(check, message.body)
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
  on_message = function(check, message)
    for _, key in ipairs(grammar.TRACE_KEYS) do
      local value = message.meta[key]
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
