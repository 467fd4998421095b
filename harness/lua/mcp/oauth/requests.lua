-- Recognises a client's request to an authorization server by its parameters, so that no metadata is needed.
local json = require("native.json")
local url = require("harness.lua.core.url")
local values = require("harness.lua.core.values")

local requests = {}

---@class OAuthRequest
---@field step "register"|"authorize"|"token"
---@field params table those of its query and its body
---@field is_json boolean its body
---@field side Side

---@param params table
---@param is_json boolean
---@return string? step
local function step_of(params, is_json)
  if params.grant_type or params.code or params.refresh_token then
    return "token"
  elseif is_json then
    return (params.redirect_uris or params.grant_types or params.client_name) and "register" or nil
  end
  return (params.response_type or params.code_challenge or params.client_id and params.redirect_uri)
      and "authorize"
    or nil
end

---@type fun(side: Side): OAuthRequest?
requests.of = values.once_in_a_row(function(side)
  local document = json.decode(side.body or "")
  local is_json = values.is_object(document)
  local params =
    values.merge(url.query_of(side.target), is_json and document or url.decode_form(side.body or ""))
  local step = not params.jsonrpc and step_of(params, is_json)
  -- The redirect that brings a code to the client is a GET too.
  local is_callback = side.verb == "GET" and params.code and not params.grant_type
  return step and not is_callback and { step = step, params = params, is_json = is_json, side = side } or nil
end)

return requests
