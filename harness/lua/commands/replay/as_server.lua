-- Writes the body of a scenario that gives a recording's responses, has the client make the
-- application's calls again, and expects the same requests on the wire.
local expectation = require("harness.lua.commands.replay.expectation")
local literal = require("harness.lua.commands.replay.literal")
local protocol = require("harness.lua.mcp.protocol")
local values = require("harness.lua.core.values")

local get = values.get

local USUAL_REPLY = "(function(call) call:default() end)"

---@param request Message
---@return string? reply code for how the server ended the exchange; nil if it did not
local function ending_of(request)
  local response, side = request.response, request.channel.server
  if response and response.kind == "error" then
    local options =
      { message = get(response.error, "message"), data = get(response.error, "data"), status = side.status }
    return ("rpc.error(%s)"):format(literal.arguments(get(response.error, "code") or 0, options))
  elseif response then
    return request.method == "subscriptions/listen" and "rpc.result({})"
      or ("rpc.exactly(%s)"):format(literal.of(response.result))
  elseif
    request.is_response_lost
    and request.method ~= "subscriptions/listen"
    and (side.status or 0) < 300
  then
    return USUAL_REPLY
  elseif request.channel.transport == "stdio" then
    return side.ended and not request.channel.client.ended and "stdio.exit(1)" or nil
  elseif side.status and not side.reader then
    local options = { body = side.body, headers = { ["Content-Type"] = side.headers["content-type"] } }
    return ("http.status(%s)"):format(
      literal.arguments(side.status, get(side, "body") ~= "" and options or nil)
    )
  end
  return side.ended and (side.ended == "reset" and "http.reset()" or "http.close()")
end

---@param draft Draft
---@param request Message
---@return Message[] messages that the server sent in the course of answering
local function interim_of(draft, request)
  local interim, token = {}, request.meta.progressToken
  for _, happening in ipairs(draft.steps) do
    local message = happening.message
    local is_related = message.subscription == request
      or message.channel.opening == request
      or (token ~= nil and message.params.progressToken == token)
    interim[#interim + 1] = message.from == "server" and message.method and is_related and message or nil
  end
  return interim
end

---@param draft Draft
---@param request Message
local function script_reply(draft, request)
  local ending, interim, method = ending_of(request), interim_of(draft, request), literal.of(request.method)
  draft.transport = ending and ending:match("^(http)%.")
    or ending and ending:match("^(stdio)%.")
    or draft.transport
  if not interim[1] then
    return draft:line("server:once(%s, %s)", method, ending or "rpc.silence()")
  end
  draft:line("server:once(%s, function(call)", method)
  draft:line("  call.deliberate, call.honoured = true, {}")
  for _, message in ipairs(interim) do
    local params = values.merge(message.params)
    params._meta = nil
    params.progressToken = params.progressToken and literal.code("call.meta.progressToken")
    draft:line(
      "  call:%s(%s)",
      message.kind == "request" and "ask" or "notify",
      literal.arguments(message.method, params)
    )
  end
  if ending then
    draft:line("  %s(call)", ending)
  end
  draft:line("end)")
end

---@param request Message
---@return boolean
local function is_retry(request)
  return request.params.requestState ~= nil or request.params.inputResponses ~= nil
end

---@param draft Draft
---@param first Message
---@return table
local function connect_options(draft, first)
  local is_probe = first.method == "server/discover"
  local capabilities = first.meta[protocol.META.client_capabilities] or first.params.capabilities
  return {
    mode = is_probe and "auto" or protocol.is_modern(first.revision) and first.revision or "legacy",
    capabilities = next(values.object(capabilities)) and capabilities or nil,
    answers = next(draft.answers) and draft.answers or nil,
  }
end

---@param draft Draft
---@param request Message
local function script_application(draft, request)
  local params = values.merge(request.params)
  params._meta = nil
  if request.method == "subscriptions/listen" then
    draft:line("connection:listen(%s)", literal.of(values.object(params.notifications)))
  elseif request.method ~= "server/discover" and request.method ~= "initialize" and not is_retry(request) then
    local options = request.meta.progressToken and { progress = true }
    local is_left_waiting = not ending_of(request)
    local arguments = literal.arguments(request.method, (next(params) or options) and params or nil, options)
    draft:line("connection:%s(%s)", is_left_waiting and "send" or "try", arguments)
  end
end

---@param draft Draft
return function(draft)
  local requests = draft.requests
  draft:line('local server = t:server { era = "dual" }')
  for _, request in ipairs(requests) do
    script_reply(draft, request)
  end
  draft:line("")
  draft:line(
    "local connection = t.subject:connect(server, %s)",
    literal.of(connect_options(draft, requests[1]))
  )
  for _, request in ipairs(requests) do
    script_application(draft, request)
  end
  draft:line("")
  for position, request in ipairs(requests) do
    local params = is_retry(request) and { requestState = request.params.requestState } or nil
    local expected = {
      method = request.method,
      params = params and values.merge(expectation.stable(request.params), params),
    }
    draft:expect(('server:await("*", %d)'):format(position), expected)
  end
  draft:line('check:equal(#server:received("*"), %d, "requests:")', #requests)
end
