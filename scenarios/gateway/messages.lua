local blocks = require("peers.blocks")
local gateways = require("scenarios.lib.gateways")

local TEXT = 'é 世界 \u{1F426} \u{2028} "quoted" \\ <a&b> \r\n\ndata: \0 '
local VALUES = {
  text = TEXT,
  empty = { text = "", object = {}, array = json.array() },
  falsy = { 0, false, json.null },
  nothing = json.null,
  fraction = -0.123456789012345,
  nested = { { id = 1, name = "a name", _meta = {} } },
}
local NUMBERS = { id = 9007199254740993, least = math.mininteger + 1, most = math.maxinteger }
local TAGGED = { _meta = { ["com.example/tag"] = { kept = { 1, "two" } } } }
local UNKNOWN = { mcpsparFuture = { kept = true } }
local ERRORS = {
  { code = 4242, message = "The quota is used up", data = { retryAfter = 30, scopes = { "a", "b" } } },
  { code = protocol.INVALID_PARAMS, message = "That topic is unknown", data = "a string" },
}

---@param revision string the older of the two sides'
---@return table[] results
local function tool_results(revision)
  local content = { { type = "text", text = TEXT, annotations = { audience = { "user" }, priority = 0.5 } } }
  for _, kind in ipairs(values.keys(blocks.OF)) do
    -- A gateway that renames resources renames these too.
    content[#content + 1] = not kind:find("resource") and blocks.has(revision, kind) and blocks.OF[kind]
      or nil
  end
  return {
    { content = content },
    { content = { { type = "text", text = "It went wrong." } }, isError = true },
    { content = { { type = "text", text = ("long "):rep(20000) } } },
    protocol.is_between(revision, "2025-06-18")
        and { content = { { type = "text", text = json.encode(VALUES) } }, structuredContent = VALUES }
      or nil,
  }
end

---@param t GatewayContext
---@param user GatewayUser
---@return { method: string, params: table, result: table }[] requests one of each kind that the gateway offers
local function requests_of(t, user)
  local requests = { { method = "tools/call", params = { name = user.tool }, result = gateways.DONE } }
  local prompt = user.offered.prompts and t:find_listed(user.client, "prompts/list", gateways.PROMPT)
  requests[#requests + 1] = prompt
    and {
      method = "prompts/get",
      params = { name = prompt.name, arguments = { topic = TEXT } },
      result = {
        description = "A prompt",
        messages = { { role = "assistant", content = { type = "text", text = TEXT } } },
      },
    }
  local resource = user.offered.resources and t:find_listed(user.client, "resources/list", gateways.RESOURCE)
  requests[#requests + 1] = resource
    and {
      method = "resources/read",
      params = { uri = resource.uri },
      result = {
        contents = {
          { mimeType = "text/plain", text = TEXT },
          { mimeType = "image/png", blob = blocks.OF.image.data },
        },
      },
    }
  return requests
end

---The gateway may give the contents of a resource its own URI, so that is left out of what has to arrive.
---@param result table
---@return table
local function with_uris(result)
  local contents = {}
  for i, content in ipairs(result.contents or {}) do
    contents[i] = values.merge(content, { uri = gateways.RESOURCE })
  end
  return values.merge(result, { contents = contents[1] and contents })
end

return scenario {
  title = "Requests, results and errors pass through, with _meta, unknown members and large numbers",
  since = "2024-11-05",
  added = 3,
  cases = gateways.ERAS,
  checks = {
    "gateway:error:unchanged",
    "gateway:members:unknown-kept",
    "gateway:meta:unchanged",
    "gateway:numbers:exact",
    "gateway:request:unchanged",
    "gateway:result:unchanged",
  },
  ---@param t GatewayContext
  run = function(t, case)
    gateways.server(t, case)
    local user = gateways.user(t)
    local control, first = user:call()
    t:check("gateway:result:unchanged", first):received(control, gateways.DONE):that(first, "a call upstream")
    t:control(control)
    local older = gateways.older_revision(t, t:arrived(first))

    local latest = control
    ---A prompt or a resource may come from a cache, and then there is nothing to compare.
    local function exchange(request, params, reply)
      if not latest.response then
        -- A gateway that has died or hung would fail all that follows.
        t:control(latest)
      end
      local call, arrived = user:exchange(request.method, params, reply)
      latest = call
      if request.method == "tools/call" and call.ok then
        t:check("gateway:result:unchanged", control, call)
          :that(arrived, "each call of the tool at the upstream", "the gateway answered this one by itself")
      end
      return call, arrived
    end
    local function up(id, request, more)
      local call, arrived = exchange(request, values.merge(request.params, more), with_uris(request.result))
      if arrived or not call.ok then
        local check = t:check(id, call, arrived):succeeded(call, request.method)
        gateways.check_arrival(check, "upstream", arrived and arrived.params, more, "params")
      end
    end
    local function down(id, request, result)
      local call, arrived = exchange(request, request.params, with_uris(result))
      if arrived or not call.ok then
        local check = t:check(id, call, arrived):succeeded(call, request.method)
        gateways.check_arrival(check, "client", call.result, result, "result")
      end
    end

    local requests = requests_of(t, user)
    local tool = requests[1]
    for _, result in ipairs(tool_results(older)) do
      down("gateway:result:unchanged", tool, result)
    end
    up("gateway:numbers:exact", tool, { arguments = NUMBERS })
    if protocol.is_between(older, "2025-06-18") then
      down("gateway:meta:unchanged", tool, { content = { values.merge(blocks.OF.text, TAGGED) } })
    end
    down("gateway:members:unknown-kept", tool, { content = { values.merge(blocks.OF.text, UNKNOWN) } })

    for _, request in ipairs(requests) do
      local arguments = request == tool and VALUES or request.params.arguments
      down("gateway:result:unchanged", request, request.result)
      if arguments then
        up("gateway:request:unchanged", request, { arguments = arguments })
      end
      for _, id in ipairs({ "gateway:meta:unchanged", "gateway:members:unknown-kept" }) do
        local more = id == "gateway:meta:unchanged" and TAGGED or UNKNOWN
        up(id, request, more)
        down(id, request, values.merge(request.result, more))
      end
      -- The eras have different codes for a missing resource, so a gateway may translate the second.
      for _, sent in ipairs(request.method == "resources/read" and { ERRORS[1] } or ERRORS) do
        local call, arrived = exchange(request, request.params, function(asked)
          asked:error(sent.code, sent)
        end)
        if arrived then
          local check, words = t:check("gateway:error:unchanged", arrived), values.get(call.error, "message")
          local has_words = type(words) == "string" and words:find(sent.message, 1, true)
          local got = values.merge(values.object(call.error), { message = has_words and sent.message or nil })
          gateways.check_arrival(check:failed(call), "client", got, sent, "error")
        end
      end
    end

    if protocol.is_between(older, "2025-06-18") then
      -- It has no copy as text, with which a rounded number would break a second requirement.
      local result = { content = json.array(), structuredContent = NUMBERS }
      local call, arrived = user:call(rpc.deliberate(rpc.result(result)))
      local check = t:check("gateway:numbers:exact", arrived):succeeded(call)
      gateways.check_arrival(check, "client", call.result, { structuredContent = NUMBERS }, "result")
    end
  end,
}
