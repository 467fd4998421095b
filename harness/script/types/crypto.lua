---@meta native.crypto

---@alias Algorithm "RS256"|"ES256"

---@class native.crypto
local crypto = {}

---@param bytes string
---@return string digest
function crypto.sha256(bytes) end

---@return string bytes 32 of them
function crypto.random() end

---@param algorithm Algorithm
---@return string pem a private key, in PKCS #8
function crypto.new_key(algorithm) end

---@param pem string a private key
---@return Algorithm? algorithm nil unless it is an unencrypted RSA or P-256 key
---@return string first the modulus or the x coordinate, big-endian
---@return string second the exponent or the y coordinate
function crypto.public_key(pem) end

---@param pem string
---@param bytes string
---@return string signature as a JWT has it
function crypto.sign(pem, bytes) end

---@param algorithm Algorithm
---@param first string of the public key
---@param second string
---@param bytes string
---@param signature string
---@return boolean
function crypto.verify(algorithm, first, second, bytes, signature) end

return crypto
