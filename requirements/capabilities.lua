-- Keeping to what a legacy handshake settled: the version, and the capabilities of each side.
local get = values.get

-- Whose capability each method uses, the path to it, and the first revision that has the capability.
local USES = {
  client = {
    ["tools/list"] = { "server", "tools" },
    ["tools/call"] = { "server", "tools" },
    ["prompts/list"] = { "server", "prompts" },
    ["prompts/get"] = { "server", "prompts" },
    ["resources/list"] = { "server", "resources" },
    ["resources/templates/list"] = { "server", "resources" },
    ["resources/read"] = { "server", "resources" },
    ["resources/subscribe"] = { "server", "resources", "subscribe" },
    ["resources/unsubscribe"] = { "server", "resources", "subscribe" },
    ["logging/setLevel"] = { "server", "logging" },
    ["completion/complete"] = { "server", "completions", since = "2025-03-26" },
    ["tasks/list"] = { "server", "tasks", "list" },
    ["tasks/cancel"] = { "server", "tasks", "cancel" },
    ["notifications/roots/list_changed"] = { "client", "roots", "listChanged" },
  },
  server = {
    ["roots/list"] = { "client", "roots" },
    ["sampling/createMessage"] = { "client", "sampling" },
    ["elicitation/create"] = { "client", "elicitation" },
    ["tasks/list"] = { "client", "tasks", "list" },
    ["tasks/cancel"] = { "client", "tasks", "cancel" },
    ["notifications/message"] = { "server", "logging" },
    ["notifications/tools/list_changed"] = { "server", "tools", "listChanged" },
    ["notifications/prompts/list_changed"] = { "server", "prompts", "listChanged" },
    ["notifications/resources/list_changed"] = { "server", "resources", "listChanged" },
    ["notifications/resources/updated"] = { "server", "resources", "subscribe" },
  },
}

local METHODS = values.keys(values.merge(USES.client, USES.server, protocol.INTRODUCED))

---@param check Check
---@param message Message
local function check_version(check, message)
  local result_type = get(message.result, "resultType")
  if
    result_type == "input_required"
    or not protocol.is_between(message.revision, protocol.INTRODUCED[message.method])
  then
    check:that(false, "only what revision " .. message.revision .. " has", message:summary())
  end
end

---@param check Check
---@param message Message
local function check_capability(check, message)
  local use = USES[message.from][message.method]
  local declared = use and protocol.is_between(message.revision, use.since) and message:capabilities(use[1])
  if declared then
    local member = get(declared, table.unpack(use, 2))
    check:value(
      member and member ~= json.null,
      ("%s only if the %s declares %s"):format(message.method, use[1], table.concat(use, ".", 2)),
      "it declared",
      declared
    )
  end
end

---@param check Check
---@param message Message
local function keeps_to_handshake(check, message)
  if message.channel.conversation.agreed_revision then
    check_version(check, message)
    check_capability(check, message)
  end
end

local READING = "A method or a kind of result that came with a later revision is outside the version. Further "
  .. "members are not, since JSON objects are open; the shape requirements judge the rest."

requirement "lifecycle:operation:keeps-to-handshake" {
  level = "MUST",
  role = "both",
  since = "2025-06-18",
  through = "2025-11-25",
  statements = { "basic/lifecycle#operation/1" },
  summary = "Each side keeps to the agreed version, and uses only capabilities that were declared.",
  reading = READING,
  trigger = "a message that uses a capability",
  methods = METHODS,
  on_message = keeps_to_handshake,
}

requirement "lifecycle:operation:heeds-handshake" {
  level = "SHOULD",
  role = "both",
  through = "2025-03-26",
  page = "basic/lifecycle#operation",
  summary = "Each side keeps to the agreed version and the declared capabilities, which later revisions make a MUST.",
  reading = READING,
  trigger = "a message that uses a capability",
  methods = METHODS,
  on_message = keeps_to_handshake,
}
