-- A server may end a session at any time. If it ends each after so many requests, a 404 says nothing of what a
-- scenario has sent. That is found out with sessions that only ping.
local session_limit = {}

-- Fewer are no policy. Sessions that end each other would not end at the same count twice.
local LEAST, MOST = 10, 1000

---What a worker has found out.
---@type table<string, { limit?: integer, tried: integer }> by URL
local known = {}

---@param t Context
---@param most integer
---@return integer? count of the pings that a new session took to end
local function pings_until_end(t, most)
  local client = getmetatable(t).client(t, { completes = false })
  client.on_not_found = nil
  for count = 1, most do
    t:renew_deadline()
    local ping = client:request("ping", {}, { deliberate = true })
    if not ping.ok then
      return ping.status == 404 and count or nil
    end
  end
end

---Ends the scenario at a 404 for the client's session that the server's limit accounts for.
---@param t Context
---@param client Client
function session_limit.watch(t, client)
  function client.on_not_found(call)
    local is_own = client.session_id and call.channel.client.headers["mcp-session-id"] == client.session_id
    local count, learnt = client.sent_count, known[client.url] or { tried = 0 }
    if not is_own or call.channel.conversation.is_leaving or count < LEAST or count > MOST then
      return
    elseif not learnt.limit and count > learnt.tried then
      known[client.url], learnt.tried = learnt, count
      local limit = pings_until_end(t, count)
      learnt.limit = limit and limit >= LEAST and pings_until_end(t, count) == limit and limit or nil
    end
    if learnt.limit and count >= learnt.limit then
      t:skip(("needs a session that lasts; the server ends each after %d requests"):format(learnt.limit - 1))
    end
  end
end

return session_limit
