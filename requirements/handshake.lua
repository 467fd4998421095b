-- The initialize handshake of the legacy revisions.
local get = values.get

---@param check Check
---@param body any the params or the result of initialize
---@param info_key string
local function check_greeting(check, body, info_key)
  local version, capabilities, info =
    get(body, "protocolVersion"), get(body, "capabilities"), get(body, info_key)
  local is_whole = protocol.is_implementation(info)
  check
    :value(type(version) == "string", "a protocolVersion string", "protocolVersion", version)
    :value(values.is_object(capabilities), "a capabilities object", "capabilities", capabilities)
    :value(is_whole, info_key .. " with a name and a version", info_key, info)
end

requirement "lifecycle:handshake:initialize-first" {
  level = "MUST",
  role = "client",
  through = "2025-11-25",
  statements = { "basic/lifecycle#initialization/1" },
  summary = "A legacy client sends nothing before initialize.",
  reading = "A dual-era client's modern probe belongs to the other era, and may come before.",
  on_message = function(check, message)
    local conversation = message.channel.conversation
    if not check.state[conversation] and (message.method == "initialize" or not conversation.is_partial) then
      check:equal(message.method, "initialize", "the first method")
    end
    check.state[conversation] = true
  end,
}

requirement "lifecycle:handshake:initialize-shape" {
  level = "MUST",
  role = "client",
  through = "2025-11-25",
  statements = { "basic/lifecycle#initialization/2" },
  summary = "An initialize request gives the client's version, capabilities and identity.",
  on_request = function(check, request)
    if request.method == "initialize" then
      check_greeting(check, request.params, "clientInfo")
    end
  end,
}

requirement "lifecycle:handshake:sends-initialized" {
  level = "MUST",
  role = "client",
  through = "2025-11-25",
  statements = { "basic/lifecycle#initialization/4" },
  summary = "A handshake that succeeds is completed with notifications/initialized.",
}

requirement "lifecycle:handshake:result-shape" {
  level = "MUST",
  role = "server",
  through = "2025-11-25",
  statements = { "basic/lifecycle#initialization/3" },
  summary = "The result of initialize gives the server's version, capabilities and identity.",
  on_result = function(check, response)
    if response.request and response.request.method == "initialize" then
      check_greeting(check, response.result, "serverInfo")
    end
  end,
}
