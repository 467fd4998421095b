local work = require("scenarios.lib.work")

---@param share number how much of the event that would have completed the subscription is sent
---@return Reply
local function cut_inside_result(share)
  return function(listen)
    local line = "data: " .. json.encode(listen:response({})) .. "\n"
    listen.http:write(line:sub(1, math.floor(#line * share)))
    listen.http:cut()
  end
end

---@param listen ServerCall
local function cut_after_head(listen)
  listen.http:begin()
  listen.http:cut()
end

---@param listen ServerCall
local function end_stream(listen)
  listen.http:finish()
end

return scenario {
  title = "A subscription breaks off without its result",
  needs = { "listen" },
  added = 1,
  checks = { "subscriptions:listen:client:lost" },
  cases = {
    reset = { drop = http.reset(), transport = "http" },
    ["no-final-chunk"] = { drop = http.close(), transport = "http" },
    ["stream-ends"] = { drop = end_stream, transport = "http" },
    ["cut-inside-event"] = { drop = cut_inside_result(0.5), transport = "http" },
    ["cut-before-blank-line"] = { drop = cut_inside_result(1), transport = "http" },
    ["cut-before-acknowledgment"] = { drop = cut_after_head, transport = "http", early = true },
    ["server-exits"] = { drop = stdio.exit(1), transport = "stdio" },
    ["exits-before-acknowledgment"] = { drop = stdio.exit(1), transport = "stdio", early = true },
  },
  run = function(t, case)
    local server = t:server()
    local connection = work.begin_listening(t, server)
    if case.early then
      server:once("subscriptions/listen", case.drop)
    end

    local subscription = connection:listen({ toolsListChanged = true })
    local listen = t:arrived(server:await("subscriptions/listen"))
    if not case.early then
      t:control(subscription)
      case.drop(listen)
    end

    local check = t:check("subscriptions:listen:client:lost")
    if subscription.ok then
      -- A client may also subscribe again by itself, and then nothing is lost.
      local is_renewed = t:wait(function()
        return subscription:first_event("subscription-end") or server:received("subscriptions/listen")[2]
      end) and not subscription:first_event("subscription-end")
      local ending = values.get(subscription:first_event("subscription-end"), "how")
      check:value(is_renewed or ending == "lost", '"lost", or a new subscription', "the ending", ending)
    else
      check:failed(subscription)
    end
    -- On stdio the whole server is gone, and nothing else can work until it is started again.
    if t.transport == "http" then
      check:succeeded(connection:request("prompts/list"), "a later request")
    end
  end,
}
