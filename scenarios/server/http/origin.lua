local further = require("scenarios.lib.further")
local probes = require("scenarios.lib.probes")
local sessions = require("scenarios.lib.sessions")
local url = require("harness.lua.core.url")

-- These are only ever the values of headers, in requests to the subject's own address.
local FOREIGN = "rebound.example"
local NEAR_MISSES = {
  "http://localhost." .. FOREIGN,
  "http://127.0.0.1." .. FOREIGN,
  "http://" .. FOREIGN .. ".notlocalhost",
  "null",
}

---@param address string
---@return boolean is_loopback
---@return string port with its colon, or empty
local function locate(address)
  local parts = assert(url.split(address))
  return url.is_loopback(address) or parts.host:find("^127%.[%d.]+$") ~= nil,
    parts.port and ":" .. parts.port or ""
end

---@param check Check
---@param call Call
---@param what string
---@return boolean is_refused
local function check_refused(check, call, what)
  local is_refused = not call.ok
    and (call.status and call.status >= 400 or not call.status and call.ended ~= nil)
  check:cite(call):that(is_refused, what .. " is refused", call:describe())
  return is_refused
end

return scenario {
  title = "Requests come from the page of another site, as in DNS rebinding",
  since = "2024-11-05",
  transport = "http",
  official = { "dns-rebinding-protection" },
  checks = { "http:host:validated", "http:origin:refused-403", "http:origin:validated" },
  run = function(t)
    local client = t:client()
    local is_loopback, port = locate(client.url)
    local foreign = { headers = { Origin = "http://" .. FOREIGN } }
    local function judge(call, control)
      if check_refused(t:check("http:origin:validated", control), call, "a foreign Origin") then
        t:check("http:origin:refused-403", control):status(call, 403)
      end
      call:disconnect()
    end

    local control = t:control(probes.follow_up(client))
    if not is_loopback and probes.follow_up(client, foreign).ok then
      t:skip("the server is not on a loopback address, and may mean to serve every origin")
    end
    if is_loopback and t:catalogue_has(3) then
      -- A server may serve its own origin, and must not trust the session or the connection from then on.
      probes.follow_up(
        client,
        { headers = { Origin = (url.split(client.url) or {}).origin }, deliberate = true }
      )
    end
    local origin_of =
      probes.in_turn(t, { foreign.headers.Origin, "https://" .. FOREIGN, "http://" .. FOREIGN .. port })
    probes.each(t, function(_, request, served)
      local bend = is_loopback and { headers = { Origin = origin_of() } } or foreign
      judge(client:request(request.method, request.params, bend), served)
    end, client)

    if is_loopback then
      for _, origin in ipairs(NEAR_MISSES) do
        judge(probes.follow_up(client, { headers = { Origin = origin } }), control)
      end
      -- A rebound page has its own name in both headers, and either may be the one that is refused.
      local site = FOREIGN .. port
      local rebound = probes.follow_up(client, { headers = { Host = site, Origin = "http://" .. site } })
      check_refused(
        t:check("http:origin:validated", control),
        rebound,
        "a foreign Origin that equals the Host"
      )
      local misdirected = probes.follow_up(client, { headers = { Host = site } })
      check_refused(t:check("http:host:validated", control), misdirected, "a foreign Host")
    end

    if client.sse then
      judge(client:fetch("GET", foreign), control)
    elseif not protocol.is_modern(t.revision) then
      local stranger = t:client({ handshake = false })
      judge(stranger:request("initialize", stranger:initialize_params(t.revision), foreign), control)
      -- A server may refuse these to everyone, which a status other than 403 leaves open.
      local function judge_if_served(bent, send_usual)
        local usual = (bent.status or 0) >= 400 and bent.status ~= 403 and send_usual()
        if not usual or (usual.status or 400) < 300 then
          judge(bent, usual or control)
        end
      end
      sessions.each_one_way(t, client, foreign, function(bent, what)
        judge_if_served(bent, function()
          return sessions.ONE_WAY[what](client)
        end)
      end)
      local resuming = further.is_due(t) and sessions.resuming(t, client)
      if resuming then
        judge_if_served(client:fetch("GET", { headers = values.merge(foreign.headers, resuming) }), function()
          return client:get({ headers = resuming })
        end)
      end
      for _, verb in ipairs({ "GET", client.session_id and "DELETE" }) do
        judge_if_served(client:fetch(verb, foreign), function()
          return client:fetch(verb)
        end)
      end
    end
  end,
}
