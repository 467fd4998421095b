-- The flaws of a client's request that lie in its envelope, its headers or its session.
local host = require("native.host")
local json = require("native.json")
local mirroring = require("harness.lua.mcp.mirroring")
local protocol = require("harness.lua.mcp.protocol")
local routing_headers = require("harness.lua.mcp.routing_headers")
local values = require("harness.lua.core.values")

local META = protocol.META
local OWN_CONTROL = { has_own_control = true }
local MAY_BE_LEGACY = { has_own_control = true, may_be_legacy = true }

---@param name string
---@param header? string
---@return string
local function header_words(name, header)
  return header and ("%s %s"):format(name, values.show(header, 80)) or "no " .. name
end

---@param request Message
---@param version string
---@return boolean
local function is_unsupported(request, version)
  if protocol.is_known(version) then
    return false
  end
  local versions = request.channel.conversation.declared.versions
  local is_too_old = version:find("^%d%d%d%d%-%d%d%-%d%d$") and protocol.is_later(protocol.MODERN, version)
  return (request.deliberate or is_too_old or json.type(versions) == "array")
    and not values.has(versions, version)
end

---@param request Message
---@param add AddFlaw
local function of_envelope(request, add)
  local version, header = request.meta[META.protocol_version], request.headers["mcp-protocol-version"]
  local is_http = request.channel.transport == "http"
  if type(version) ~= "string" then
    local is_named = is_http and protocol.is_known(header) and protocol.is_modern(header)
    add("no-version", "no version in _meta", is_named and OWN_CONTROL or MAY_BE_LEGACY)
    return
  elseif is_http and header ~= version then
    add(
      "version-header",
      header_words("MCP-Protocol-Version", header),
      header and OWN_CONTROL or MAY_BE_LEGACY
    )
  elseif is_unsupported(request, version) then
    add("unsupported-version", "the version " .. values.show(version, 80), OWN_CONTROL)
  elseif version ~= request.revision then
    add("other", "the version of another revision")
  end
  if not values.is_object(request.meta[META.client_capabilities]) then
    add("no-capabilities", "no capabilities in _meta", OWN_CONTROL)
  end
end

---@param header? string one that is not the text
---@param text string
---@return string? kind of its flaw, if that is one of spelling
local function misspelling(header, text)
  local encoded = host.base64(text)
  if not header or text == "" then
    return nil
  elseif mirroring.has_invalid_characters(header) then
    return "header-characters"
  elseif header == "=?base64?" .. encoded:gsub("=", "") .. "?=" then
    return "header-padding"
  end
  return routing_headers.decode(header) == header and header:find(encoded, 1, true) and "header-markers"
    or nil
end

---@param request Message
---@param add AddFlaw
local function of_routing(request, add)
  local headers, name = request.headers, request.params[protocol.ROUTED_BY[request.method]]
  if headers["mcp-method"] ~= request.method then
    add("routing-header", header_words("Mcp-Method", headers["mcp-method"]), OWN_CONTROL)
  end
  local header = headers["mcp-name"]
  if type(name) ~= "string" then
    return
  elseif routing_headers.decode(header) ~= name or mirroring.has_invalid_characters(header) then
    local is_of_task = not protocol.NAMED_BY[request.method]
    local kind = is_of_task and (header and "task-header" or "other")
      or misspelling(header, name)
      or "routing-header"
    add(kind, header_words("Mcp-Name", header), not is_of_task and OWN_CONTROL or nil)
  end
end

---@param mirror Mirror
---@param header? string one that does not agree with it
---@return string kind
local function kind_of_parameter(mirror, header)
  local value = mirror.value
  if value == nil then
    return "orphan-header"
  elseif not mirror.text then
    local differs = mirroring.is_unsafe_integer(value) and header and header ~= json.encode(value)
    return differs and "unsafe-integer" or "other"
  elseif type(value) == "number" and tonumber(header or "") == value then
    return "other"
  end
  return misspelling(header, mirror.text) or "parameter-header"
end

---@param request Message
---@param add AddFlaw
local function of_parameters(request, add)
  for _, mirror in ipairs(mirroring.mirrors_of(request)) do
    local header = request.headers[mirror.header:lower()]
    if not mirroring.agrees(mirror, header) then
      add(kind_of_parameter(mirror, header), header_words(mirror.header, header), OWN_CONTROL)
    end
  end
end

---@param request Message
---@param add AddFlaw
local function of_session(request, add)
  local conversation, headers = request.channel.conversation, request.headers
  local version, agreed = headers["mcp-protocol-version"], conversation.agreed_revision
  local is_greeted = agreed and conversation.is_initialized
    or not conversation.greeting and conversation.is_partial
  if request.channel.names_ended_session then
    add("ended-session", "the id of a session that has ended")
  elseif conversation.session_id and not headers["mcp-session-id"] then
    add("no-session", "no Mcp-Session-Id", OWN_CONTROL)
  elseif
    conversation.has_ended
    or conversation.is_leaving
    or conversation.session_id and conversation.session_id ~= headers["mcp-session-id"]
    or not (is_greeted or agreed and not conversation.greeting or request.method == "ping")
  then
    add("other", "no session that is under way")
  end
  if version and version ~= agreed and agreed and not request.channel.is_sse then
    local kind = protocol.is_known(version) and "other" or "invalid-version-header"
    add(kind, header_words("MCP-Protocol-Version", version), OWN_CONTROL)
  end
end

---@param request Message
---@param add AddFlaw
return function(request, add)
  if not protocol.is_modern(request.revision) then
    if request.method ~= "initialize" then
      of_session(request, add)
    end
    return
  end
  of_envelope(request, add)
  if request.channel.transport == "http" then
    of_routing(request, add)
    if request.method == "tools/call" then
      of_parameters(request, add)
    end
  end
end
