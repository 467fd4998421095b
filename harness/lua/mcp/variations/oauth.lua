-- What OAuth leaves to a resource, its authorization server and their clients: RFC 6749, 6750, 7591, 8414,
-- 9068 and 9728.
local json = require("native.json")
local samples = require("harness.lua.mcp.variations.samples")
local values = require("harness.lua.core.values")
local variations = require("harness.lua.mcp.variations")

local at, join, under = variations.at, values.join, variations.under

local oauth = {}

local ABSENT = {}
local PAGE = "https://example.com/help?a=b#c"
local UNKNOWN = { [samples.UNKNOWN_MEMBER] = { samples.OBJECT } }

---@param kind string
---@param by_member table<string, any[]> the values of each, where ABSENT leaves it out
---@return Variation[]
local function members(kind, by_member)
  local all = {}
  for _, member in ipairs(values.keys(by_member)) do
    for _, value in ipairs(by_member[member]) do
      local variation = { name = member .. " left out", kind = kind, path = { member } }
      if value ~= ABSENT then
        variation.name, variation.value = member .. " = " .. values.show(value, 60), value
      end
      all[#all + 1] = variation
    end
  end
  return all
end

---@param by_member table<string, any[]>
---@return Variation[]
local function document(by_member)
  return members("document", values.merge(by_member, UNKNOWN))
end

---@class ChallengeStyle
---@field separator? string
---@field is_reversed? boolean
---@field others? string further parameters
---@field next? string a challenge that follows
---@field scope? { name?: string, is_bare?: boolean } a value that is a token may go without quotes
---@field query? string of the metadata's address

---@param parameters table<string, string>
---@param style ChallengeStyle
---@return string header
function oauth.challenge(parameters, style)
  local parts, pointer = {}, parameters.resource_metadata .. (style.query or "")
  parameters = values.merge(parameters, { resource_metadata = pointer })
  for i, name in ipairs(values.keys(parameters)) do
    local is_bare = values.get(style.scope, "is_bare") and not parameters[name]:find("[^%w_.-]")
    table.insert(
      parts,
      style.is_reversed and 1 or i,
      (is_bare and "%s=%s" or '%s="%s"'):format(name, parameters[name])
    )
  end
  table.insert(parts, 1, style.others or table.remove(parts, 1))
  parts[#parts + 1] = style.next
  return "Bearer " .. table.concat(parts, style.separator or ", ")
end

oauth.QUERY = { tenant = "a b" }

---Each is `under` the part of the flow that it is of.
oauth.OF_FLOW = join(
  under(
    "the challenge",
    join(
      at("challenge", { "separator" }, { ["no space after a comma"] = "," }),
      at("challenge", { "is_reversed" }, { ["scope before resource_metadata"] = true }),
      at("challenge", { "scope", "is_bare" }, { ["a scope without quotes"] = true }),
      at("challenge", { "others" }, {
        ["a realm and a description with commas"] = 'realm="a, b", error_description="Sign in, please; a=b"',
        ["a parameter whose name ends in scope"] = 'x_scope="other"',
      }),
      at("challenge", { "next" }, {
        ["a Basic challenge after it"] = 'Basic realm="other"',
        ["a DPoP challenge with another scope after it"] = 'DPoP algs="ES256", scope="other"',
      }),
      at(
        "challenge",
        { "scope" },
        { ["a scope with capitals and signs"] = { name = "api://Files.Read,All+a=b&c" } }
      ),
      at("challenge", { "query" }, { ["a query on resource_metadata"] = "?tenant=a,b" })
    )
  ),
  under(
    "the resource's metadata",
    document({
      bearer_methods_supported = { ABSENT, { "body", "header" } },
      resource_name = { "\u{E9}\u{1F426}" },
      ["resource_name#de"] = { "Name" },
      resource_documentation = { PAGE },
      dpop_bound_access_tokens_required = { false },
    })
  ),
  under(
    "the issuer's metadata",
    document({
      code_challenge_methods_supported = { { "plain", "S256" } },
      response_types_supported = { { "token", "code id_token", "code" } },
      response_modes_supported = { { "form_post", "query" } },
      grant_types_supported = { ABSENT, { "urn:example:grant", "authorization_code", "refresh_token" } },
      token_endpoint_auth_methods_supported = {
        { "tls_client_auth", "none", "client_secret_basic", "client_secret_post" },
      },
      token_endpoint_auth_signing_alg_values_supported = { ABSENT },
      jwks_uri = { ABSENT },
      subject_types_supported = { ABSENT },
      id_token_signing_alg_values_supported = { ABSENT },
      service_documentation = { PAGE },
      ui_locales_supported = { { "de-CH" } },
      client_id_metadata_document_supported = { false },
    })
  ),
  under(
    "the issuer's addresses",
    join(
      at("endpoint", { "authorize" }, { ["a query on authorization_endpoint"] = "authorization_endpoint" }),
      at("endpoint", { "token" }, { ["a query on token_endpoint"] = "token_endpoint" }),
      at("endpoint", { "register" }, { ["a query on registration_endpoint"] = "registration_endpoint" }),
      at("endpoint", { "is_apart" }, { ["a token_endpoint on another origin"] = true }),
      at("endpoint", { "path" }, {
        ["an identifier that ends in a slash"] = "/",
        ["an identifier with a path"] = "/realms/a",
        ["an identifier with a path that ends in a slash"] = "/o/a/",
      })
    )
  ),
  under(
    "the registration",
    join(
      document({ client_id_issued_at = { 0, 1 << 32 }, client_name = { ABSENT }, software_id = { "a" } }),
      members("credential", { client_id = { "https://a b/c+d&e=%41", "0" } })
    )
  ),
  under(
    "the redirect",
    join(
      members("document", { session_state = { "a.b" } }),
      members("credential", { code = { "4/0A+b c=&%41" } })
    )
  ),
  under(
    "the token response",
    join(
      document({
        token_type = { "bearer", "BEARER" },
        expires_in = { ABSENT, 1 << 32 },
        scope = { ABSENT },
        id_token = { "a.b.c" },
      }),
      members("credential", { access_token = { ("Az09-._~+/"):rep(300) .. "==" } })
    )
  ),
  under(
    "the issuer's answers",
    at("document", { "type" }, { ["a charset"] = "application/json;charset=UTF-8" })
  )
)

---A later revision has a requirement of its own for this.
oauth.WITHOUT_REFRESH = under("the token response", members("document", { refresh_token = { ABSENT } }))

---@param claims table those of a valid token
---@return Variation[] variations that set `scheme` and `claims`
function oauth.of_token(claims)
  local scope = claims.scope and ("mcpspar:a %s mcpspar:z"):format(claims.scope)
  return join(
    at("token", { "scheme" }, { ["the scheme bearer"] = "bearer ", ["the scheme BEARER"] = "BEARER " }),
    at("token", { "claims", "aud" }, {
      ["an audience that is a list"] = claims.aud and json.array({ claims.aud }),
      ["an audience among others"] = type(claims.aud) == "string" and { "urn:mcpspar:other", claims.aud }
        or nil,
    }),
    at("token", { "claims", "scope" }, { ["further scopes"] = scope }),
    at("token", { "claims", "nbf" }, { ["a past nbf"] = 1 }),
    at("token", { "claims", "sub" }, { ["a subject beyond ASCII"] = "auth|\u{E9}\u{1F426}?>~" }),
    at("token", { "claims", "groups" }, { ["a large claim of its own"] = { ("g"):rep(2000) } })
  )
end

return oauth
