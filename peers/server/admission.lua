-- Decides whether the scripted server takes a request, and answers those that it does not.
--
-- Unless it is strict, the server overlooks a client's faulty envelope or headers: the rules report
-- those once, where a refusal would fail every scenario for the same cause.
local protocol = require("harness.lua.mcp.protocol")
local routing_headers = require("harness.lua.mcp.routing_headers")
local values = require("harness.lua.core.values")
local verbs = require("peers.server.verbs")

local META = protocol.META

local admission = {}

---@param call ServerCall
---@return boolean
function admission.has_envelope(call)
  return type(call.meta[META.protocol_version]) == "string"
    and values.is_object(call.meta[META.client_capabilities])
end

---@param call ServerCall
---@param version any
---@return boolean
function admission.accepts_version(call, version)
  return values.has(call.server.versions, version)
end

---@param call ServerCall
---@param version any
function admission.refuse_version(call, version)
  local supported = values.filter(call.server.versions, tostring)
  supported[#supported + 1] = call.server.era == "dual" and protocol.LEGACY or nil
  call:error(protocol.UNSUPPORTED_VERSION, { data = { supported = supported, requested = version } })
end

---@param call ServerCall
---@return boolean
local function admit_modern(call)
  local strict, version = call.server.strict, call.meta[META.protocol_version]
  local wrong_header = strict and call.http and routing_headers.first_wrong(call)
  if strict and not admission.has_envelope(call) then
    call:error(protocol.INVALID_PARAMS, { message = "_meta lacks a required field", status = 400 })
  elseif wrong_header then
    call:error(protocol.HEADER_MISMATCH, { message = wrong_header .. " disagrees with the body" })
  elseif type(version) == "string" and not admission.accepts_version(call, version) then
    admission.refuse_version(call, version)
  end
  return not call.answered
end

---@param call ServerCall
---@return boolean
local function admit_legacy(call)
  local server, id = call.server, call.headers["mcp-session-id"]
  if server.era == "modern" then
    admission.refuse_version(call, call.params.protocolVersion or protocol.LEGACY)
  elseif call.method == "initialize" or call:session() then
    return true
  elseif id then
    call:error(protocol.INVALID_REQUEST, { message = "No such session", status = 404 })
  elseif server.strict then
    call:error(protocol.INVALID_REQUEST, { message = "No session has begun", status = 400 })
  end
  return not call.answered
end

---@param call ServerCall
---@return boolean refused
function admission.refuse_version_header(call)
  local server, header = call.server, call.http and call.headers["mcp-protocol-version"]
  local is_wrong = server.strict
    and header
    and call:session()
    and not values.has(server.legacy_versions, header)
  if is_wrong and call.message then
    call:error(protocol.INVALID_REQUEST, { message = "That version is not served", status = 400 })
  elseif is_wrong then
    call.http:respond(400)
  end
  return is_wrong and true or false
end

---@param call ServerCall
local function answer_non_request(call)
  local message, exchange = call.message, call.http
  if message and message.kind == "invalid" then
    call:error(message.problem and protocol.PARSE_ERROR or protocol.INVALID_REQUEST, { status = 400 })
  elseif exchange and message then
    local server, headers = call.server, call.headers
    local is_outside = server.era ~= "modern" and not call.modern and not call:session()
    local is_due = server.strict and values.has(server.legacy_versions, headers["mcp-protocol-version"])
    if exchange.channel.opening == message and message.kind ~= "request" then
      exchange:respond(is_outside and (headers["mcp-session-id"] and 404 or is_due and 400) or 202)
    end
  elseif exchange then
    verbs.answer(call)
  end
end

---@param call ServerCall
---@return boolean admitted
function admission.admit(call)
  if call.http and call.http.channel.client.target:match("^[^?]*") ~= "/mcp" and not call.sse then
    call.deliberate = true
    call.http:respond(404)
  elseif not call.modern and admission.refuse_version_header(call) then
    return false
  elseif call.id == nil then
    answer_non_request(call)
  elseif call.modern and call.server.era == "legacy" then
    -- It has never heard of the revision that this answer would be judged by.
    call.deliberate = true
    call:error(protocol.METHOD_NOT_FOUND, { status = 400 })
  else
    return (call.modern and admit_modern or admit_legacy)(call)
  end
  return false
end

return admission
