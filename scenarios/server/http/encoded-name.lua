local alike = require("scenarios.lib.alike")
local calls = require("scenarios.lib.calls")
local mirrored = require("scenarios.lib.mirrored")
local probes = require("scenarios.lib.probes")
local routing_headers = require("harness.lua.mcp.routing_headers")

local MISMATCH = protocol.HEADER_MISMATCH
-- What code for URLs, or for headers that are lists, would change.
local PUNCTUATION = "-mcpspar%20a,b+c"

---@param t Context
---@param client Client
---@param request Harmless
---@param member string the one that Mcp-Name repeats
local function try_unsafe_name(t, client, request, member)
  -- Nothing has this name, so all that can be told is whether the header is what gets refused.
  local name = request.params[member] .. "-n\u{E9}ant"
  if t:catalogue_has(3) then
    local plain = values.merge(request.params, { [member] = request.params[member] .. PUNCTUATION })
    local call = client:request(request.method, plain, { deliberate = true })
    t:check("http:headers:markers-exact", call)
      :that(not mirrored.is_mismatch(call), "a header with no markers is compared as it is", call:describe())
  end
  local params = values.merge(request.params, { [member] = name })
  local encoded = client:request(request.method, params, { deliberate = true })
  local is_read = encoded.response and values.get(encoded.error, "code") ~= MISMATCH
  t:check("http:headers:decodes-base64", encoded)
    :that(is_read, "an answer about the name", encoded:describe())
  if is_read then
    local raw = client:request(request.method, params, { headers = { ["Mcp-Name"] = name } })
    -- To the rule, the unknown name would be cause enough for any refusal.
    local check = t:check("http:headers:invalid-characters", encoded):status(raw, 400)
    if raw.response then
      check:refused(raw, MISMATCH)
    end
  end
end

return scenario {
  title = "Mcp-Name has the Base64 form, or something like it, or needs it and has not",
  transport = "http",
  official = { "http-header-validation" },
  checks = {
    "http:headers:decodes-base64",
    "http:headers:invalid-characters",
    "http:headers:markers-exact",
    "http:headers:routing-mismatch-32020",
  },
  run = function(t)
    local has_probed = false
    probes.each(t, function(client, request, control)
      local member = protocol.NAMED_BY[request.method]
      if not member then
        return
      end
      local function with_name(header)
        return client:request(request.method, request.params, { headers = { ["Mcp-Name"] = header } })
      end
      has_probed = true
      if not mirrored.is_mismatch(with_name(routing_headers.encode(request.params[member] .. "x"))) then
        return
      end
      local encoded = routing_headers.in_base64(request.params[member])

      alike(t:check("http:headers:decodes-base64"), control, function()
        return with_name(encoded)
      end)
      for _, header in ipairs({ "=?BASE64?" .. encoded:sub(10), encoded:sub(1, -3), encoded:sub(10, -3) }) do
        with_name(header)
      end
      if request.method ~= "tools/call" or calls.may_misname(t, client) then
        try_unsafe_name(t, client, request, member)
      end
    end)
    if not has_probed then
      t:skip("needs a resource, a prompt or a fixture tool, for a request with Mcp-Name")
    end
  end,
}
