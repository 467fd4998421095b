local answers = require("peers.client.answers")

local LISTINGS = { "tools", "prompts", "resources" }

---@alias FollowUp fun(): table? makes the first request anew, and gives the params of the second

---@param t Context
---@param client Client
---@return table<string, FollowUp> by method
local function related_requests(t, client)
  local related = {}
  for _, kind in ipairs(LISTINGS) do
    related[kind .. "/list"] = t.capabilities[kind]
      and function()
        local cursor = values.get(client:request(kind .. "/list").result, "nextCursor")
        return type(cursor) == "string" and { cursor = cursor } or nil
      end
  end
  local params = { name = "test_input_required_result_request_state", arguments = {} }
  related["tools/call"] = t.transport == "http"
      and t:has_fixture(params.name)
      and function()
        local result = client:request("tools/call", params).result
        return values.get(result, "requestState") and answers.retry_params(client, params, result)
      end
    or nil
  return related
end

return scenario {
  title = "A cursor and a request's state are used on another connection than they came from",
  checks = { "lifecycle:stateless:any-connection" },
  run = function(t)
    local options = { capabilities = { elicitation = {} } }
    local first, second = t:client(options), t:client(options)
    local related = related_requests(t, first)

    for _, method in ipairs(values.keys(related)) do
      local params = related[method]()
      if params then
        local control = t:control(first:request(method, params))
        t:check("lifecycle:stateless:any-connection", control)
          :succeeded(second:request(method, related[method]() or params), "the same on another connection")
      end
    end
    if not t.has_checked then
      t:skip(
        "needs a listing of several pages, or over HTTP the fixture test_input_required_result_request_state"
      )
    end
  end,
}
