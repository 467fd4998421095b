-- The initialize handshake of the legacy revisions.
local get = values.get

local MOST_OVERTAKING = { stdio = 1, http = 2 }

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
  added = 1,
  level = "MUST",
  role = "client",
  through = "2025-11-25",
  statements = { "basic/lifecycle#initialization/1" },
  summary = "A legacy client sends nothing before initialize.",
  reading = "A dual-era client's modern probe belongs to the other era, and may come before.",
  on_message = function(check, message)
    local conversation = message.channel.conversation
    if not check.state[conversation] and (conversation.greeting or not conversation.is_partial) then
      check:value(conversation.greeting, "initialize first", "the first method", message.method)
    end
    check.state[conversation] = true
  end,
}

requirement "lifecycle:handshake:initialize-shape" {
  added = 1,
  level = "MUST",
  role = "client",
  through = "2025-11-25",
  statements = { "basic/lifecycle#initialization/2" },
  summary = "An initialize request gives the client's version, capabilities and identity.",
  methods = { "initialize" },
  on_request = function(check, request)
    check_greeting(check, request.params, "clientInfo")
  end,
}

requirement "lifecycle:handshake:sends-initialized" {
  added = 1,
  level = "MUST",
  role = "client",
  through = "2025-11-25",
  statements = { "basic/lifecycle#initialization/4" },
  provoked = true,
  summary = "A handshake that succeeds is completed with notifications/initialized.",
  subject_only = true,
  on_message = function(check, message)
    local conversation = message.channel.conversation
    local greeting = conversation.greeting
    if not (greeting and conversation:is_whole()) or conversation.is_unordered then
      return
    elseif message.method == "notifications/initialized" then
      check:cite(greeting):that(true, "notifications/initialized")
    elseif
      message.kind == "request"
      and message ~= greeting
      and message.method ~= "ping"
      and conversation.agreed_revision
      and not conversation.is_initialized
    then
      -- Requests may overtake the notification, but not several round trips in a row.
      local latest = check.state[conversation] or { count = 0 }
      local count = latest.count + ((not latest.request or latest.request.response) and 1 or 0)
      check.state[conversation] = { request = message, count = count }
      if count > MOST_OVERTAKING[message.channel.transport] then
        check
          :cite(greeting)
          :that(false, "notifications/initialized after the handshake", "only further requests")
      end
    end
  end,
}

requirement "lifecycle:handshake:result-shape" {
  added = 1,
  level = "MUST",
  role = "server",
  through = "2025-11-25",
  statements = { "basic/lifecycle#initialization/3" },
  summary = "The result of initialize gives the server's version, capabilities and identity.",
  methods = { "initialize" },
  on_result = function(check, response)
    check_greeting(check, response.result, "serverInfo")
  end,
}

requirement "lifecycle:handshake:client-waits" {
  level = "SHOULD",
  role = "client",
  through = "2025-11-25",
  statements = { "basic/lifecycle#initialization/5" },
  summary = "Until initialize has been answered, a client's only request is ping.",
  on_request = function(check, request)
    local conversation = request.channel.conversation
    local greeting = conversation.greeting
    local is_seen = greeting and not greeting.is_response_lost and not conversation.is_unordered
    if greeting and is_seen and request.method ~= "initialize" and request.method ~= "ping" then
      local observed = not greeting.response and request:summary() or nil
      check:cite(greeting):that(greeting.response, "no request until initialize is answered", observed)
    end
  end,
}

requirement "lifecycle:handshake:server-waits" {
  level = "SHOULD",
  role = "server",
  through = "2025-11-25",
  statements = { "basic/lifecycle#initialization/6" },
  summary = "Until notifications/initialized has come, a server's only request is ping.",
  reading = "A client that skips the notification and goes on to other requests has given up this protection.",
  on_peer_message = function(check, message)
    local conversation = message.channel.conversation
    if
      message.method == "initialize"
      and not conversation.agreed_revision
      and not conversation.is_unordered
    then
      check.state[conversation] = "waiting"
    elseif message.method and message.method ~= "ping" and check.state[conversation] then
      check.state[conversation] = nil
      if message.method == "notifications/initialized" then
        check:that(true, "no request before notifications/initialized")
      end
    end
  end,
  on_request = function(check, request)
    local conversation = request.channel.conversation
    if check.state[conversation] and not conversation.lacks_client_message and request.method ~= "ping" then
      check:that(false, "no request before notifications/initialized", request:summary())
    end
  end,
}

requirement "lifecycle:handshake:refusal-reported" {
  level = "SHOULD",
  role = "client",
  through = "2025-11-25",
  statements = { "basic/lifecycle#error-handling/1" },
  provoked = true,
  summary = "When initialize is refused, a client tells its caller and does not carry on.",
  reading = "Of the failures to be prepared for, this is the version mismatch. Timeouts and missing "
    .. "capabilities have requirements of their own.",
  subject_only = true,
  on_request = function(check, request)
    local conversation = request.channel.conversation
    local refusal = not conversation.agreed_revision and get(conversation.greeting, "response")
    if refusal and refusal.error and request.method ~= "ping" and request.method ~= "server/discover" then
      check:cite(refusal):that(false, "no request after a refused handshake", request:summary())
    end
  end,
}

requirement "lifecycle:version:offers-own" {
  level = "MUST",
  role = "client",
  through = "2025-11-25",
  statements = { "basic/lifecycle#version-negotiation/1" },
  summary = "A client can work in the version that its initialize asks for.",
}

requirement "lifecycle:version:offers-latest" {
  level = "SHOULD",
  role = "client",
  through = "2025-11-25",
  statements = { "basic/lifecycle#version-negotiation/2" },
  summary = "A client asks for the newest version that it has.",
  reading = "It is shown to have a newer one when it accepts that as a counter-offer.",
}

requirement "lifecycle:version:leaves-on-unknown" {
  level = "SHOULD",
  role = "client",
  through = "2025-11-25",
  statements = { "basic/lifecycle#version-negotiation/6" },
  summary = "A client goes no further with a server that counter-offers a version it does not know.",
}

---Makes an `on_result` for initialize, whose rule is told which versions the server is known to have.
---@param rule fun(check: Check, asked: any, offered: string, known: table<string, any>)
---@return fun(check: Check, response: Message)
local function on_offer(rule)
  return function(check, response)
    local request, offered = response.request, response.body.protocolVersion
    ---@cast request -nil
    local server = ("%s%s"):format(request.headers.host, request.channel.client.target)
    local known = check.state[server] or {}
    for revision in pairs(response.channel.conversation.declared.detected or {}) do
      known[revision] = not protocol.is_modern(revision) or nil
    end
    if type(offered) == "string" then
      rule(check, request.params.protocolVersion, offered, known)
      check.state[server], known[offered] = known, protocol.is_known(offered) or nil
    end
  end
end

requirement "lifecycle:version:echo-or-counter-offer" {
  level = "MUST",
  role = "server",
  through = "2025-11-25",
  statements = {
    "basic/lifecycle#version-negotiation/3",
    "basic/lifecycle#version-negotiation/4",
    "basic/lifecycle#error-handling/1",
  },
  provoked = true,
  summary = "A server agrees to a version that it has, and meets any other with one that it has.",
  reading = "An error will do for a version that it lacks, since the page has one as an example.",
  methods = { "initialize" },
  subject_only = true,
  on_result = on_offer(function(check, asked, offered, known)
    local has_handshake = offered:find("%d%d%d%d")
      and not (protocol.is_known(offered) and protocol.is_modern(offered))
    check:value(has_handshake, "a revision that has a handshake", "protocolVersion", offered)
    if known[asked] then
      check:equal(offered, asked, "protocolVersion")
    end
  end),
}

requirement "lifecycle:version:counter-offers-latest" {
  level = "SHOULD",
  role = "server",
  through = "2025-11-25",
  statements = { "basic/lifecycle#version-negotiation/5" },
  summary = "A counter-offer is the newest legacy version that the server has.",
}
