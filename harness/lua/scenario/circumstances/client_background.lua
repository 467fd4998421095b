-- The traffic that surrounds a scenario's own on a client's connection in a replay. The rules judge it, and the
-- scenario does not see it.
local builders = require("peers.server.builders")
local coroutines = require("harness.lua.core.coroutines")
local inputs = require("harness.lua.mcp.inputs")
local json = require("native.json")
local mirroring = require("harness.lua.mcp.mirroring")
local protocol = require("harness.lua.mcp.protocol")
local values = require("harness.lua.core.values")

local TOOL, ROUND = "test_simple_text", "background-round"
local MIDDLE_PAGE, LAST_PAGE = "background-middle", "background-last"
local OPENING = { initialize = true, ["server/discover"] = true }
local QUESTIONS = { [inputs.ROOTS] = inputs.LIST_ROOTS, [inputs.ELICITATION] = inputs.CONFIRM }
local MAY_BE_CACHED =
  { "tools/list", "prompts/list", "resources/list", "resources/templates/list", "resources/read" }
-- A client that makes several calls at once has sent the second by then.
local OVERLAP_MS = 500
-- Of the scenario's requests, so many are each preceded by others.
local MOST_DISTURBED = 2

-- The second server's tool of the same name. A client that takes it for the first's gives itself away.
local NAMESAKE = {
  inputSchema = { type = "object", properties = { topic = mirroring.property("string", "Second-Server") } },
  outputSchema = { type = "object", required = { "second" } },
}

---@class ClientBackground
---@field t Context
---@field server Server
---@field connection Command
---@field has table<string, true>
---@field replies table<string, Reply> by the word that its call has for an argument
---@field calls table<string, ServerCall> likewise
---@field is_speaking? boolean all the requests that come now are the background's
---@field is_paging? boolean
---@field question? table the input request that comes before each answer
---@field held? { command: Command, word: string }
---@field subscription? Command
---@field second? Command
---@field own Command[] the scenario's
---@field disturbed integer
---@field has_cached? boolean the client answered a request of the scenario's from what it had kept
local ClientBackground = {}
ClientBackground.__index = ClientBackground

ClientBackground.REACHES_CALLER = "jsonrpc:response:matched-by-id"

---@param t Context
---@param server Server
---@param connection Command
---@param has table<string, true>
---@return ClientBackground
function ClientBackground.new(t, server, connection, has)
  local fields =
    { t = t, server = server, connection = connection, has = has, replies = {}, calls = {}, own = {} }
  local self = setmetatable(values.merge(fields, { disturbed = 0 }), ClientBackground)
  ---@diagnostic disable-next-line: duplicate-set-field
  function server.dispatch(_, calls)
    getmetatable(server).dispatch(
      server,
      values.filter(calls, function(call)
        local reply = self:reply_for(call)
        -- What the scenario has set the server up to do wrong shows in these answers too.
        call.is_background, call.deliberate = reply ~= nil, reply and true
        coroutines.spawn(function()
          return reply and reply(call)
        end)
        return not reply
      end)
    )
  end
  return self
end

---@param call ServerCall
local function usual(call)
  call:default()
end

---Puts the listing between two empty pages.
---@param call ServerCall
---@return Reply?
local function page_for(call)
  local cursor = call.params.cursor
  if cursor == nil or cursor == LAST_PAGE then
    return builders.always({ tools = json.array(), nextCursor = not cursor and MIDDLE_PAGE or nil })
  elseif cursor == MIDDLE_PAGE then
    call.params = values.merge(call.params)
    call.params.cursor = nil
    ---@diagnostic disable-next-line: duplicate-set-field
    function call.response(_, result)
      return getmetatable(call).response(call, values.merge({ nextCursor = LAST_PAGE }, result))
    end
  end
end

---@param call ServerCall
---@return Reply? reply nil if the call is for the scenario
function ClientBackground:reply_for(call)
  local method, params = call.method or "", call.params
  -- 2025-11-25 advises against streaming the answer to a poll.
  if call.http and self.has.streamed and not method:find("^tasks/") then
    call.http.stream = true
  end
  local session = self.has["get-stream"] and method == "tools/call" and call:session()
  if session then
    ---@diagnostic disable-next-line: duplicate-set-field
    function call.ask(_, ...)
      -- The client may have closed its stream since, or opened another.
      local outlet = session:outlet() or call
      outlet.deliberate = call.deliberate
      return getmetatable(call).ask(outlet, ...)
    end
  end
  local word = method == "tools/call" and values.get(params, "arguments", "background")
  if self.replies[word] then
    self.calls[word] = call
    return self.replies[word]
  elseif method == "notifications/cancelled" then
    for _, other in pairs(self.calls) do
      if values.same(other.id, params.requestId) and not other.message.response then
        return usual
      end
    end
  elseif self.question and call.modern and protocol.NAMED_BY[method] and params.inputResponses == nil then
    local round =
      { resultType = "input_required", inputRequests = { [ROUND] = self.question }, requestState = ROUND }
    return params.requestState == nil and builders.always(round) or nil
  end
  local page = self.is_paging and method == "tools/list" and page_for(call)
  if self.is_speaking and method == "subscriptions/listen" then
    self.calls[method] = call
  end
  return page or self.is_speaking and call.id ~= nil and not OPENING[method] and usual or nil
end

---@param fields table of a command
---@return Command
function ClientBackground:command(fields)
  local command = getmetatable(self.connection).follow(self.connection, fields)
  command.server, command.is_optional = nil, true
  return command
end

---@param word string
---@return table
local function result_for(word)
  return values.merge(builders.tool_result(word), { isError = true })
end

---@param reply? Reply by default a result that no other call has, and that no outputSchema binds
---@param progress? boolean
---@return Command
---@return string word
function ClientBackground:call(reply, progress)
  local word = "call " .. self.t.recorder:new_id()
  self.replies[word] = reply or builders.always(result_for(word))
  local params = { name = TOOL, arguments = { background = word } }
  return self:command({ command = "request", method = "tools/call", params = params, progress = progress }),
    word
end

---@param command Command
---@param word string
function ClientBackground:expect_own_result(command, word)
  local check = self.t:check(ClientBackground.REACHES_CALLER, self.calls[word])
  if self.calls[word] and not command:wait().report or command.ok then
    check:received(command, builders.tool_result(word))
  end
end

---@return boolean
function ClientBackground:is_alive()
  self.is_speaking = true
  local is_alive = self:call():wait().ok == true
  self.is_speaking = false
  return is_alive
end

---@param is_plain? boolean it asks for no progress, which not every driver can
---@return { command: Command, word: string }? held nil if the call never came
function ClientBackground:hold(is_plain)
  local command, word = self:call(function(call)
    if call.http and not call.sse then
      call.http:begin()
    end
  end, not is_plain or nil)
  local has_come = coroutines.wait(function()
    return self.calls[word] or command.report
  end, self.t.timeout_ms) and self.calls[word]
  if not (has_come or is_plain) and values.get(command.report, "message", "unsupported") then
    return self:hold(true)
  end
  return has_come and { command = command, word = word } or nil
end

---@param is_judged? boolean
function ClientBackground:release(is_judged)
  local held = self.held
  self.held = nil
  if held and self.calls[held.word]:is_open() and not held.command.report then
    self.calls[held.word]:result(result_for(held.word))
    if is_judged then
      self:expect_own_result(held.command, held.word)
    end
  elseif held and is_judged and held.command.ok then
    self:expect_own_result(held.command, held.word)
  end
end

function ClientBackground:cancel_a_call()
  local unwanted = self:hold()
  if unwanted then
    unwanted.command:cancel()
    coroutines.wait(function()
      return not self.calls[unwanted.word]:is_open()
    end, coroutines.scaled(OVERLAP_MS))
  end
end

function ClientBackground:fail_a_call()
  if self.has["after-error"] and self.server:offers(self.t.revision).tools then
    self
      :call(function(call)
        call:error(protocol.INVALID_PARAMS)
      end)
      :wait()
  end
end

---Pages are used only with a client that follows them by itself.
function ClientBackground:try_paging()
  self.is_paging = true
  local listing = self:command({ command = "request", method = "tools/list", params = {} }):wait()
  self.is_paging = values.get(listing.result, "tools", 1) ~= nil
    and values.get(listing.result, "nextCursor") == nil
end

---Its era, version and session differ from the first server's wherever they can.
function ClientBackground:connect_to_second_server()
  local t = self.t
  local revision = values.filter(t.job.subject.revisions, function(other)
    return other ~= t.revision
      and protocol.is_modern(other) == protocol.is_modern(t.revision)
      and not protocol.revision(other).http_sse
  end)[1] or t.revision
  local result = values.merge(builders.tool_result("second"), { structuredContent = { second = true } })
  local server = getmetatable(t).server(t, {
    [protocol.is_modern(revision) and "versions" or "legacy_versions"] = { revision },
    standalone = false,
  })
  server:on("tools/list", function(call)
    call:result({
      tools = { values.merge(NAMESAKE, { name = TOOL }) },
      ttlMs = call.modern and 3600000 or nil,
    })
  end)
  server:on("tools/call", result)
  self.second = getmetatable(t.subject).connect(t.subject, server)
  self.second:try("tools/list")
end

---@param input? string the method of an input request that the client has an answer to
function ClientBackground:set_up(input)
  local has, offers = self.has, self.server:offers(self.t.revision)
  self.is_speaking = true
  if has["second-client"] and not self.server.sse then
    self:connect_to_second_server()
  end
  if has.subscribed and values.get(offers, "resources", "subscribe") and self.server.era == "modern" then
    local before = #self.server.subscriptions
    local filter = { resourceSubscriptions = { "test://template/background/data" } }
    self.subscription = self:command({ command = "listen", filter = filter }):wait()
    self.server.subscriptions[before + 1] = nil
  end
  if has["later-page"] and offers.tools then
    self:try_paging()
  end
  self:fail_a_call()
  if has["after-cancellation"] and offers.tools then
    self:cancel_a_call()
  end
  self.held = has.overlapping and offers.tools and self:hold() or nil
  if self.held then
    local command, word = self:call()
    if
      not coroutines.wait(function()
        return self.calls[word] or command.report
      end, coroutines.scaled(OVERLAP_MS))
    then
      self:release()
    end
    self:expect_own_result(command, word)
  end
  self.is_speaking, self.question = false, QUESTIONS[input]
end

---Called before each of the scenario's requests. What a client holds for one request only has to come just before.
---@param fields table
function ClientBackground:precede(fields)
  local previous = self.own[#self.own]
  local is_busy = values.filter(self.own, function(command)
    return not command.report
  end)[1]
  if self.question and (fields.manual or fields.task) then
    self.t:skip("the scenario plays its own input rounds")
  elseif
    is_busy
    or self.disturbed == MOST_DISTURBED
    or fields.method == "tools/list"
    or self:has_been_hostile()
  then
    return
  end
  self.disturbed, self.is_speaking = self.disturbed + 1, true
  if self.second and previous and previous.sent.message.method == "tools/list" then
    self.second:try("tools/list")
  end
  self:fail_a_call()
  self.is_speaking = false
end

---@return boolean whether the scenario has broken a rule or ended a session, whose consequences are its own to see
function ClientBackground:has_been_hostile()
  return values.filter(self.server.calls, function(call)
    return call.deliberate and call.method ~= "tools/list"
  end)[1] ~= nil
end

---Ends the replay if the client answers from what it kept of the first play, and so misses this one's reply.
---@param command Command one of the scenario's
function ClientBackground:watch(command)
  local method, server = command.sent.message.method, self.server
  table.insert(self.own, command)
  local has_own_reply = values.filter(server.overrides, function(override)
    return override.selector == method
  end)[1]
  if values.has(MAY_BE_CACHED, method) then
    ---@diagnostic disable-next-line: duplicate-set-field
    function command.wait(_, timeout_ms)
      local is_kept = getmetatable(command).wait(command, timeout_ms).ok and not server:received(method)[1]
      self.has_cached = self.has_cached or is_kept
      if is_kept and has_own_reply then
        self.t:skip("the client had kept an earlier result")
      end
      return command
    end
  end
end

---@param is_hostile? boolean the client may have given the connection up
function ClientBackground:finish(is_hostile)
  self.is_speaking = true
  if self.t.subject.connections[self.connection.client] then
    self:release(not is_hostile)
    if values.get(self.subscription, "ok") and self.t:has("cancel") then
      self.subscription:cancel()
    end
  end
  if self.second then
    self.second:close()
  end
  self.is_speaking, self.is_paging, self.question = false, false, nil
end

return ClientBackground
