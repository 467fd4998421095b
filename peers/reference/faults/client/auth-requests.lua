-- Clients whose authorization requests and token requests are not as OAuth 2.1 defines them.
local Agent = require("peers.reference.oauth.agent")
local edits = require("peers.reference.faults.edits")
local json = require("native.json")
local oauth = require("peers.reference.faults.oauth")
local url = require("harness.lua.core.url")
local values = require("harness.lua.core.values")

local authorizing = oauth.client("authorization-request:well-formed", "code-flow")
local redeeming = oauth.client("token-request:well-formed", "code-flow")
local legal = oauth.client(nil, "code-flow")
local authorizes_with, redeems_with = oauth.authorizes_with, oauth.redeems_with

---@param endpoint "authorization_endpoint"|"token_endpoint"
---@param edit fun(request: table) changes `address`, or the options of the fetch
---@return fun()
local function sending_to(endpoint, edit)
  return edits.wrapping(Agent, "fetch", function(original, agent, address, options)
    local request = values.merge(options, { address = address })
    if address:match("^[^?]*") == values.get(agent.issuer, endpoint) then
      edit(request)
    end
    return original(agent, request.address, request)
  end)
end

---@param media_type string
---@return fun()
local function posting_json(media_type)
  return sending_to("token_endpoint", function(request)
    request.headers["Content-Type"], request.body = media_type, json.encode(url.decode_form(request.body))
  end)
end

local registers_two = oauth.result_of(Agent, "describe", function(metadata)
  table.insert(metadata.redirect_uris, "http://localhost:3000/second")
end)

return {
  authorizing("sends no response_type", authorizes_with("response_type", nil)),
  authorizing("asks for a token in the redirect", authorizes_with("response_type", "code token")),
  authorizing("sends no client_id", authorizes_with("client_id", nil), { revision = "2025-11-25" }),
  authorizing("shows the browser a verifier", authorizes_with("code_verifier", ("v"):rep(43))),
  authorizing(
    "has a fragment in its redirect URI",
    oauth.result_of(Agent, "new", function(agent)
      agent.credentials.redirect_uri = agent.credentials.redirect_uri .. "#top"
    end)
  ),
  authorizing(
    "names neither of its redirect URIs",
    oauth.all(registers_two, authorizes_with("redirect_uri", nil))
  ),
  authorizing(
    "repeats a parameter",
    sending_to("authorization_endpoint", function(request)
      request.address = request.address .. "&response_type=code"
    end)
  ),
  redeeming("posts JSON", posting_json("application/json")),
  redeeming("posts JSON, and calls it a form", posting_json("application/x-www-form-urlencoded")),
  redeeming(
    "asks for its token with GET",
    sending_to("token_endpoint", function(request)
      request.address, request.body = request.address .. "?" .. request.body, nil
    end)
  ),
  redeeming(
    "posts its parameters in the URL",
    sending_to("token_endpoint", function(request)
      request.address, request.body = request.address .. "?" .. request.body, ""
    end)
  ),
  redeeming(
    "repeats a parameter",
    sending_to("token_endpoint", function(request)
      request.body = request.body .. "&grant_type=authorization_code"
    end)
  ),
  redeeming("sends no grant_type", redeems_with("code", "grant_type", nil)),
  redeeming("misnames the grant", redeems_with("code", "grant_type", "code")),
  redeeming("sends no code", redeems_with("code", "code", nil)),
  redeeming(
    "redeems its code twice",
    edits.wrapping(Agent, "redeem", function(original, agent, form)
      original(agent, form)
      return original(agent, form)
    end)
  ),
  oauth.client("token-request:well-formed", "refresh/refreshable")(
    "refreshes with another token",
    redeems_with("refresh", "refresh_token", "made-up"),
    { revision = "2026-07-28" }
  ),
  oauth.client("redirect:same-in-token-request", "code-flow")(
    "redeems for another port than it authorized for",
    redeems_with("code", "redirect_uri", "http://localhost:3001/callback")
  ),
  oauth.client("token-endpoint:authenticates", "code-flow")(
    "redeems under an ID that nobody has",
    redeems_with("code", "client_id", "nobody")
  ),

  legal("leaves redirect_uri out of the token request", redeems_with("code", "redirect_uri", nil)),
  legal("leaves its only redirect URI to the issuer", authorizes_with("redirect_uri", nil)),
  legal(
    "names a charset, repeats the resource, and adds an empty and an unknown parameter",
    sending_to("token_endpoint", function(request)
      local resource = url.encode_form({ resource = url.decode_form(request.body).resource })
      request.headers["Content-Type"] = "Application/X-WWW-Form-Urlencoded; charset=UTF-8"
      request.body = ("scope=&hint=1&%s&%s"):format(resource, request.body)
    end)
  ),
  legal(
    "posts its authorization request",
    sending_to("authorization_endpoint", function(request)
      request.address, request.body = request.address:match("^([^?]*)%?(.*)")
      request.headers = { ["Content-Type"] = "application/x-www-form-urlencoded" }
    end)
  ),
}
