local Receiving = require("scenarios.lib.variety.receiver")
local automated = require("scenarios.lib.automated")
local members = require("harness.lua.mcp.variations.members")
local variations = require("harness.lua.mcp.variations")
local varied = require("peers.server.varied")
local variety = require("scenarios.lib.variety")

local at = variations.at

local STEPS = { { "tools/list", {} }, { "tools/call", Receiving.CALL } }

local VISIBLE = {}
for code = 0x21, 0x7E do
  VISIBLE[#VISIBLE + 1] = string.char(code)
end

local URLS = at("url", { "query" }, { ["a query in the URL"] = "?tenant=a%2Fb%20c&key=&x=1+2" })

---What is left to a legacy server of Streamable HTTP.
local SESSIONS = values.join(
  at("member", { "session_id" }, {
    ["a session id of every visible character"] = table.concat(VISIBLE),
    ["the session id 0"] = "0",
    ["a long session id"] = ("Ab1"):rep(400),
    ["no session id"] = false,
  }),
  at("member", { "refuses", "GET" }, { ["status 405 for the GET stream"] = true }),
  at("member", { "refuses", "DELETE" }, { ["status 405 for DELETE"] = true }),
  at("header", { "accepted" }, {
    ["a 202 that says application/json"] = { ["Content-Type"] = "application/json" },
    ["a 202 that says text/event-stream"] = { ["Content-Type"] = "text/event-stream" },
    ["a 202 that closes its connection"] = { Connection = "close" },
  })
)

---@param t Context
---@param method string
---@param stream? boolean
---@param group Variation[]
---@return Server
local function server_for(t, method, stream, group)
  local setting = variations.apply({ refuses = {} }, variations.of_part("the server's conduct", group))
  local server = Receiving.small_server(t, { stream = stream, session_id = setting.session_id or nil })
  server.url = server.url and server.url .. (setting.query or "")
  for verb in pairs(setting.refuses) do
    server:on(verb, http.status(405, { headers = { Allow = "POST" } }))
  end
  if setting.accepted then
    server:on("notifications/initialized", http.status(202, { headers = setting.accepted }))
  end
  return server:on(method, function(call)
    varied.apply_to(call, variations.of_part("the result", group))
    if setting.session_id == false then
      setmetatable(call.http.headers, { __newindex = function() end })
    end
    call:default()
  end)
end

---@param server Server
---@return string? problem with how the client addressed it
local function misaddressed(server)
  local target = server.url and not server.sse and server.url:match("^http://[^/]*(.*)")
  for _, call in ipairs(target and server.calls or {}) do
    local sent, id = call.http.channel.client.target, call.headers["mcp-session-id"]
    if sent ~= target and not call.http.channel.is_aside then
      return ("%s went to %s"):format(call.method, values.show(sent))
    elseif server.session_id and call.method == "tools/call" and id ~= server.session_id then
      return "the session id came back as " .. values.show(id)
    end
  end
end

return scenario {
  title = "The server opens the conversation in every legal form",
  since = "2024-11-05",
  added = 3,
  checks = variety.checks(variety.OF_MEMBERS, variety.OF_BODIES, { "stream", "order", "same-id", "url" }),
  cases = { whole = {}, streamed = { transport = "http", stream = true } },
  circumstances = false,
  run = function(t, case)
    automated(t, "do the same each time")
    local is_modern = protocol.is_modern(t.revision)
    local method = is_modern and "server/discover" or "initialize"
    ---@type Server
    local server
    local function try(group, timeout_ms)
      server = server_for(t, method, case.stream, group)
      local connection = t.subject:begin_connecting(server)
      -- A program that gives up without a sign has still not gone on as it did with the plain form.
      local attempt = t.served
          and { problem = not connection.ok and connection:describe() or nil, cited = { connection } }
        or Receiving.outcome_of(connection, timeout_ms)
      for _, step in ipairs(STEPS) do
        if not attempt.problem and t.served then
          -- Such a program may leave either out.
          local tried = connection:try(step[1], step[2])
          attempt.problem = not tried.ok and not tried.is_unreported and tried:describe() or nil
        elseif not attempt.problem then
          attempt = Receiving.outcome_of(connection:send(step[1], step[2]), timeout_ms)
        end
      end
      local has_fallen_back = is_modern and server:received("initialize")[1]
      attempt.problem = has_fallen_back and "the client fell back to initialize"
        or attempt.problem
        or misaddressed(server)
      attempt.cited[2] = server:received(method)[1]
      connection:close()
      return attempt
    end

    variety.control(t, method, try)
    local plain = values.get(server:received(method), 1, "message", "response", "result")
    local framing = Receiving.framing(t, server)
    local of_result = values.join(
      plain
        and framing ~= "stream"
        and Receiving.without_meaning(t, members.of(t.revision, method .. " result", "result", plain)),
      plain
        and is_modern
        and at("member", { "result", "supportedVersions" }, {
          ["other versions before the client's"] = { "2099-01-01", protocol.LEGACY, t.revision },
        }),
      varied.of_transport(t.revision, framing),
      -- Over HTTP a client has no session in which to answer a ping.
      framing ~= "json" and varied.of_order(t.revision, framing == "stdio")
    )
    -- The URL of a program with no driver goes through its command line, and perhaps a shell.
    local of_conduct = values.join(
      framing == "json" and not t.served and URLS,
      framing == "json" and not is_modern and SESSIONS
    )
    local all = values.join(
      variations.under("the result", of_result),
      variations.under("the server's conduct", of_conduct)
    )
    variety.try(t, method, all, try)
  end,
}
