-- What the shapes do not say of their members: which values are legal beyond their type, and which
-- members mean too much to be varied. A key is a member's name, or "owner.name".
local META = require("harness.lua.mcp.protocol").META
local json = require("native.json")

local samples = {}

---Characters of every length in UTF-8, those that JSON has to escape, and those that some readers take
---for line ends or for a field of an event.
samples.TEXT = ' "q" \\n \\ /\t\0 \u{E9}\u{4E16}\u{1F426} \u{85}\u{2028}\r\n\ndata: %s } '

---Every type, the values that careless code takes for absent, and the names of a message's own members.
samples.OBJECT = {
  id = 7,
  method = "x",
  error = json.null,
  result = { json.array(), {}, "", 0, false, json.null, -1.5, (1 << 53) - 1 },
  ["\u{E9} $.k"] = samples.TEXT,
}

samples.META_KEY = "com.example-1.mcpspar/Any_key.2"
samples.UNKNOWN_MEMBER = "mcpsparUnknown"

local TEXTS = { samples.TEXT, "" }
local EMPTY = json.array()
local PIXEL = "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAAAAAA6fptVAAAACklEQVR4nGNgAAAAAgABSK+kcQAAAABJRU5ErkJggg=="
-- With two, one and no padding characters, and both of the signs that the URL alphabet replaces.
local BASE64 = { PIXEL, "+/+/+/8=", "AAAA" }

---The first that fits the shape is the one that a new object gets.
---@type table<string, any[]>
samples.OF = {
  title = TEXTS,
  description = TEXTS,
  instructions = TEXTS,
  message = TEXTS,
  reason = TEXTS,
  statusMessage = TEXTS,
  systemPrompt = TEXTS,
  text = TEXTS,
  logger = TEXTS,
  model = TEXTS,
  version = { "2024.1 beta+\u{E9}", "" },
  name = { "added", "Added.name-2_" },
  stopReason = { "endTurn", "a reason of the provider's own" },
  websiteUrl = { "https://example.com/a%20b?c=d#e" },
  src = { "data:image/png;base64," .. PIXEL },
  sizes = { { "48x48", "any" }, EMPTY },
  uri = {
    "test://added/1",
    "file:///a%20b/%C3%A9.txt",
    "urn:example:a:b",
    "x-a+b.c://host:8/p;q?r=s&t#u",
  },
  ["roots.uri"] = { "file:///added", "file:///a%20b/%C3%A9/", "file:///C:/Users/a" },
  uriTemplate = { "test://added/{id}", "file:///{+path}", "test://added{/a,b}{?c,d*}{#e}", "test://fixed" },
  mimeType = { "text/plain; charset=utf-8", "application/vnd.example+json" },
  ["image.mimeType"] = { "image/png", "image/svg+xml" },
  ["audio.mimeType"] = { "audio/wav", "audio/ogg; codecs=opus" },
  ["icons.mimeType"] = { "image/png" },
  data = BASE64,
  ["params.data"] = { samples.TEXT, samples.OBJECT, json.null, 0, EMPTY },
  blob = { BASE64[1], BASE64[2], "" },
  size = { 0, 1 << 33 },
  audience = { { "user", "assistant" }, EMPTY },
  lastModified = { "2025-01-12T15:00:58Z", "2025-01-12T17:00:58.123+02:00" },
  isError = { false },
  structuredContent = { samples.OBJECT, {} },
  taskSupport = { "forbidden" },
  values = { { samples.TEXT, "" }, EMPTY },
  ["completion.total"] = { 1 << 33 },
  -- As a regular expression, the first is malformed.
  ["argument.value"] = { "\u{E9} a([", "" },
  ["context.arguments"] = { {} },
  progressToken = { 0, "\u{E9} token" },
  progress = { 0, 0.5, json.number("1E2"), 1 << 33 },
  total = { 1 << 34, 1e12 + 0.5 },
  ["io.modelcontextprotocol/logLevel"] = { "emergency", "debug" },
  _meta = { { [samples.META_KEY] = samples.OBJECT }, {} },
  experimental = { { ["com.example/trial"] = { level = 1, modes = { "a" } }, bare = {} }, {} },
  extensions = { { ["com.example/extension"] = { level = 1 } }, {} },
  -- A client that declares any mode has to declare one that exists.
  elicitation = { { form = { [samples.UNKNOWN_MEMBER] = true }, url = {} }, {} },
  resourceSubscriptions = { EMPTY },
  maxTokens = { 1, 1000000 },
  temperature = { 0, 0.7, 1 },
  stopSequences = { { "\n\n", "END" }, EMPTY },
  includeContext = { "none" },
  ttl = { json.null, 1 << 33 },
  pollInterval = { 1 },
  createdAt = { "2025-01-12T15:00:58Z", "2025-01-12T17:00:58.123456+02:00" },

  -- The fields of a form.
  enum = { { "a", "\u{E9} b", "" } },
  enumNames = { { "A", "B", "None" } },
  const = { "a" },
  default = { "a", 0, false, true, { "a" }, EMPTY },
  minimum = { 0, -1.5 },
  maximum = { 1 << 33, 1.5 },
  minLength = { 0 },
  maxLength = { 100 },
  minItems = { 0 },
  maxItems = { 3 },
  ["$schema"] = { "https://json-schema.org/draft/2020-12/schema" },
}

---@param ... string
---@return table<string, true>
local function set(...)
  local members = {}
  for _, name in ipairs({ ... }) do
    members[name] = true
  end
  return members
end

---Another value would ask for something else, or promise what the sender does not do.
samples.FIXED = set(
  META.protocol_version,
  META.subscription_id,
  "protocolVersion",
  "supportedVersions",
  "cursor",
  "nextCursor",
  "requestState",
  "inputRequests",
  "inputSchema",
  "outputSchema",
  "requestedSchema.required",
  "params.task",
  "params.tools",
  "params.progressToken",
  "toolChoice",
  "tool_use",
  "tool_result",
  "tasks",
  "taskId",
  "status",
  "lastUpdatedAt",
  "requestId",
  "elicitationId",
  "params.url",
  "action",
  "level"
)

---These say what a message is about, unless they are in an item of a list.
samples.NAMING = set("name", "uri", "ref", "mode", "params.arguments")

---These mean something by being there.
samples.NEEDED = set(META.client_capabilities, "capabilities.tools")

---This has members, and yet means nothing to the receiver. A missing clientInfo has a requirement of its own.
samples.DISPENSABLE = set(META.server_info)

samples.NEVER_EMPTY = set("contents", "messages", "oneOf", "anyOf")

return samples
