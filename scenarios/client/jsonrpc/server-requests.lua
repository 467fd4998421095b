local ids = require("scenarios.lib.ids")
local traffic = require("scenarios.lib.traffic")
local work = require("scenarios.lib.work")

---@alias Ask fun(id: any, method: string, timeout_ms?: number): Message?

---@param t Context
---@param ask Ask
local function interrogate(t, ask)
  for _, id in ipairs(ids.AWKWARD) do
    local response = ask(id, "ping")
    t:check("jsonrpc:request:client:answered")
      :that(response, "a response to id " .. values.show(id, 40), "none in time")
      :equal(values.get(response, "id"), id, "id")
    if not response then
      return
    end
  end

  local refusal = ask("unknown", "mcpspar/no-such-method")
  t:check("jsonrpc:method:client:unknown-32601")
    :equal(values.get(refusal, "error", "code"), protocol.METHOD_NOT_FOUND, "the error's code")

  for _, id in ipairs(ids.LARGE) do
    local response = ask(id, "ping", traffic.grace_ms(t))
    if not response then
      -- A client that is only slow answers this first.
      local late = ask("after " .. id, "ping")
      response = values.get(late, "id") ~= "after " .. id and late or nil
    end
    local is_refusal = response and response.kind == "error" and (response.id or json.null) == json.null
    t:check("jsonrpc:response:client:echoes-large-id"):that(
      is_refusal or values.get(response, "id") == id,
      ("a response with id %d, or a refusal"):format(id),
      response and response:summary() or "none in time"
    )
    if not response then
      return
    end
  end
end

return scenario {
  title = "A legacy server makes requests with ids of each type, and one for an unknown method",
  through = "2025-11-25",
  run = function(t)
    local server = t:server()
    local responses, is_over = work.responses_to(server), false
    server:once("tools/call", function(call)
      call.deliberate = true
      interrogate(t, function(id, method, timeout_ms)
        local before = #responses
        call:send({ jsonrpc = "2.0", id = id, method = method })
        return t:wait(function()
          return responses[before + 1]
        end, timeout_ms)
      end)
      is_over = true
      call:default()
    end)

    work.call((work.begin(t, server)))

    t:arrived(server:received("tools/call")[1])
    t:wait(function()
      return is_over
    end)
  end,
}
