local ids = require("scenarios.lib.ids")
local probes = require("scenarios.lib.probes")

local ECHOES, UNKNOWN = "jsonrpc:response:echoes-id", "mcpspar/unknown"
local OF_MODERN = {
  { headers = { ["MCP-Protocol-Version"] = "2099-01-01" } },
  { headers = { ["Mcp-Method"] = "tools/list-mcpspar" } },
  { headers = { ["Mcp-Method"] = false } },
  { version = "2099-01-01" },
}
local OF_NAMED = { { headers = { ["Mcp-Name"] = "mcpspar-other" } }, { headers = { ["Mcp-Name"] = false } } }
local OF_LEGACY = { { headers = { ["MCP-Protocol-Version"] = "2099-01-01" } } }

---A request that lacks a header, or a legacy one with a bad header, may be turned away unread.
---@param bend Bend
---@param call Call
---@return boolean whether the refusal has to have the id
local function is_readable(bend, call)
  local code = values.get(call.error, "code")
  local lacks_header = bend.headers and select(2, next(bend.headers)) == false
  return protocol.is_modern(call.client.revision)
    and not lacks_header
    and (code == protocol.HEADER_MISMATCH or code == protocol.UNSUPPORTED_VERSION)
end

---@param t Context
local function for_headers(t)
  if not protocol.revision(t.revision).version_header then
    t:not_applicable("this revision has no header that a request is refused for")
  end
  local is_modern, has_tried = protocol.is_modern(t.revision), {}
  probes.each(t, function(client, request)
    local bends = is_modern and (protocol.NAMED_BY[request.method] and OF_NAMED or OF_MODERN) or OF_LEGACY
    for _, bend in ipairs(not has_tried[bends] and bends or {}) do
      local by_number = client:request(request.method, request.params, bend)
      local id = "refused-" .. client.last_id
      local by_string = client:request(request.method, request.params, values.merge(bend, { id = id }))
      for _, pair in ipairs({ { by_number, by_string }, { by_string, by_number } }) do
        local call, other = table.unpack(pair)
        local is_alike = call.error and values.get(call.error, "code") == values.get(other.error, "code")
        if is_readable(bend, call) then
          t:check(ECHOES, call):equal(call.response.id, call.id, "the id")
        elseif is_alike and other.response.id == other.id then
          t:check(ECHOES, other, call)
            :equal(call.response.id, call.id, "as in the same refusal of another id, the id")
        end
      end
    end
    has_tried[bends] = true
  end)
end

---@param t Context
local function for_method(t)
  local client = t:client()
  t:control(probes.follow_up(client))
  local control = client:request(UNKNOWN, {}, { deliberate = true })
  if not (control.error and control.response.id == control.id) then
    t:skip("needs a server that refuses an unknown method under the request's id")
  end
  for _, id in ipairs(ids.AWKWARD) do
    local call = client:request(UNKNOWN, {}, { id = id, deliberate = true })
    local check = t:check(ECHOES, control, call)
      :that(call.response, "as for another id, an error with the id " .. values.show(id, 40), call:describe())
      :equal(values.get(call.response, "id"), id, "as in the same refusal of another id, the id")
    if check.broken then
      return
    end
  end
end

return scenario {
  title = "A request is refused under ids of each type",
  since = "2024-11-05",
  added = 3,
  circumstances = false,
  checks = { ECHOES },
  cases = {
    headers = { run = for_headers, transport = "http" },
    ["unknown-method"] = { run = for_method },
  },
  run = function(t, case)
    case.run(t)
  end,
}
