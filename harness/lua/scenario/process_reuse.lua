-- A stdio server's process, reused by one scenario run after another, since starting one takes longer
-- than most scenarios. It is reused only after traffic that should have left no trace in it.
local coroutines = require("harness.lua.core.coroutines")
local protocol = require("harness.lua.mcp.protocol")
local values = require("harness.lua.core.values")

---@class KeptServer
---@field handle integer
---@field revision string
---@field capabilities table the scripted client's
---@field last_id integer
---@field served string[] the runs so far, by name

---@class ProcessReuse
---@field kept? KeptServer
---@field name string of this run
---@field served? string[] the earlier runs of the process that this one took over
---@field link? StdioLink the latest to have a process
---@field is_settled? boolean that is a modern server's, and nothing more is to come from it
local ProcessReuse = {}
ProcessReuse.__index = ProcessReuse

-- A server may do that by shutting down.
local ENDS_SUBSCRIPTIONS = "test_trigger_subscription_end"

local TRACELESS = {
  ["server/discover"] = true,
  ["ping"] = true,
  ["tools/list"] = true,
  ["prompts/list"] = true,
  ["prompts/get"] = true,
  ["resources/list"] = true,
  ["resources/templates/list"] = true,
  ["resources/read"] = true,
  ["completion/complete"] = true,
}

---@param name string
---@param kept? KeptServer
---@return ProcessReuse
function ProcessReuse.new(name, kept)
  return setmetatable({ name = name, kept = kept }, ProcessReuse)
end

---Ends the process, so that two never run at once for one worker.
function ProcessReuse:discard()
  if self.kept then
    coroutines.close(self.kept.handle)
    self.kept = nil
  end
end

---@param client Client
---@param is_in_session boolean its capabilities are those of the handshake
---@return KeptServer? kept if it will do for this client
function ProcessReuse:claim(client, is_in_session)
  local kept = self.kept
  if
    kept
    and kept.revision == client.revision
    and (not is_in_session or values.same(kept.capabilities, client.capabilities))
  then
    self.kept, self.served = nil, kept.served
    return kept
  end
end

---@param call Call
---@param position integer among the calls to its process
---@param link StdioLink
---@return boolean
local function is_traceless(call, position, link)
  local request, is_first = call.request, position == 1 and not link.is_inherited
  if call.stand_in and call.stand_in.leaves_trace then
    return false
  elseif call.is_background then
    return call:is_over()
  elseif
    not request or (request.id ~= nil and math.type(request.id) ~= "integer" and not call.has_counted_id)
  then
    return false
  elseif call.error and request.kind == "request" and request.method ~= "initialize" then
    -- A server may settle on an era by the first thing that it reads, even if it refuses that.
    return not is_first
  elseif request.deliberate and (is_first or call.bent or not call.sent.method) then
    return false
  elseif request.kind == "result" then
    return true
  elseif request.method == "notifications/initialized" then
    return position == 2
  elseif request.method == "initialize" then
    return is_first and call.ok == true and link.client.is_greeted == true
  elseif request.method == "tools/call" then
    local name = request.params.name
    local is_plain = type(name) == "string" and not name:find("^test_trigger_") and not request.params.task
    return is_plain and call.response ~= nil and values.get(call.result, "taskId") == nil
  end
  return TRACELESS[request.method] and call.response ~= nil
end

---A modern server has no session to change, as on HTTP, where one serves all scenarios. So what matters is that
---nothing more can come for the call.
---@param call Call
---@return boolean
local function is_done_with(call)
  local request = call.request
  if not request or request.method == "initialize" or request.params.name == ENDS_SUBSCRIPTIONS then
    return false
  end
  return call.response ~= nil
    or request.method == "subscriptions/listen" and call.aborted == true
    or request.method == "notifications/cancelled"
end

---@param link StdioLink
---@return boolean
local function is_open(link)
  return not (link.ended or link.exit or link.channel.client.ended)
end

---Ends the subscriptions that a scenario has left, and shows that the server has read all and still serves it.
function ProcessReuse:settle()
  local link = self.link
  if not (link and is_open(link) and protocol.is_modern(link.client.revision)) or link.client.unanswered then
    return
  end
  local is_needed = false
  for position, call in ipairs({ table.unpack(link.sent) }) do
    if call.sent.method == "subscriptions/listen" then
      call:abort()
    end
    if not is_traceless(call, position, link) then
      is_needed = true
      if not is_done_with(call) then
        return
      end
    end
  end
  if is_needed then
    local meta = { [protocol.CIRCUMSTANCE_KEY] = true }
    local call = link.client:request("server/discover", { _meta = meta }, { deliberate = true })
    self.is_settled = values.get(call.result, "supportedVersions") ~= nil
  end
end

---@return KeptServer?
function ProcessReuse:keep()
  local link = self.link
  if not link then
    return self.kept
  elseif not is_open(link) or link.channel.server.size > 0 then
    return nil
  end
  for position, call in ipairs(self.is_settled and {} or link.sent) do
    if not is_traceless(call, position, link) then
      return nil
    end
  end
  local client, served = link.client, { table.unpack(link.is_inherited and self.served or {}) }
  table.insert(served, self.name)
  return (client.is_greeted or protocol.is_modern(client.revision))
      and {
        handle = link.handle,
        revision = client.revision,
        capabilities = client.capabilities,
        last_id = client.last_id,
        served = served,
      }
    or nil
end

return ProcessReuse
