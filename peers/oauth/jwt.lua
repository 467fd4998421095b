-- Signed tokens, their keys, and the other uses of Base64url.
local crypto = require("native.crypto")
local host = require("native.host")
local json = require("native.json")
local values = require("harness.lua.core.values")

---The members of a JSON Web Key that hold its two numbers, and those that are fixed.
local KEY_FORMS = {
  RS256 = { "n", "e", { kty = "RSA" } },
  ES256 = { "x", "y", { kty = "EC", crv = "P-256" } },
}

local SKEW_S = 60

local jwt = {}

---@param bytes string
---@return string
function jwt.base64url(bytes)
  return (host.base64(bytes):gsub("[+/=]", { ["+"] = "-", ["/"] = "_", ["="] = "" }))
end

---@param text string
---@return string bytes empty if it is not Base64url
local function unbase64url(text)
  return host.unbase64(text:gsub("[-_]", { ["-"] = "+", _ = "/" }) .. ("="):rep(-#text % 4)) or ""
end

---@return string text that cannot be guessed, and is long enough for a PKCE verifier
function jwt.nonce()
  return jwt.base64url(crypto.random())
end

---@param text string
---@return string digest as the S256 method of PKCE has it
function jwt.digest(text)
  return jwt.base64url(crypto.sha256(text))
end

---@param pem string a private key
---@return table? jwk its public half; nil if it is no RSA or P-256 key
function jwt.public_key(pem)
  local algorithm, first, second = crypto.public_key(pem)
  local form = KEY_FORMS[algorithm]
  return form
    and values.merge(form[3], {
      alg = algorithm,
      use = "sig",
      kid = jwt.digest(first):sub(1, 16),
      [form[1]] = jwt.base64url(first),
      [form[2]] = jwt.base64url(second),
    })
end

---@param pem string
---@param claims table
---@param header? table further members, or others
---@return string
function jwt.sign(pem, claims, header)
  local key = assert(jwt.public_key(pem))
  header = values.merge({ alg = key.alg, kid = key.kid }, header)
  local signed = jwt.base64url(json.encode(header)) .. "." .. jwt.base64url(json.encode(claims))
  return signed .. "." .. (header.alg == "none" and "" or jwt.base64url(crypto.sign(pem, signed)))
end

---@class Jwt
---@field header table
---@field claims table
---@field signed string
---@field signature string

---@param token string
---@return Jwt? parts none of which is to be trusted yet
function jwt.decode(token)
  local header, claims, signature = token:match("^([%w_-]+)%.([%w_-]+)%.([%w_-]*)$")
  return header
    and {
      header = values.object(json.decode(unbase64url(header))),
      claims = values.object(json.decode(unbase64url(claims))),
      signed = header .. "." .. claims,
      signature = unbase64url(signature),
    }
end

---@param parts Jwt
---@param key table a JSON Web Key
---@return boolean
function jwt.is_signed_by(parts, key)
  local form = KEY_FORMS[key.alg]
  return parts.header.alg == key.alg
    and crypto.verify(
      key.alg,
      unbase64url(key[form[1]]),
      unbase64url(key[form[2]]),
      parts.signed,
      parts.signature
    )
end

---@param claims table
---@return boolean
function jwt.is_current(claims)
  local now = os.time()
  local has_begun = type(claims.nbf) ~= "number" or claims.nbf <= now + SKEW_S
  return has_begun and type(claims.exp) == "number" and claims.exp > now
end

---@param claims table
---@return any[] audiences
function jwt.audiences(claims)
  return type(claims.aud) == "string" and { claims.aud } or values.array(claims.aud)
end

return jwt
