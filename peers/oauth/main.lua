-- The issuer of --issuer, as a process of its own, since it outlives scenarios and serves every
-- worker. It writes its URL and its key as one line, and stays until its input ends. The arguments are
-- its port and, optionally, the file of its key.
local Issuer = require("peers.oauth.issuer")
local Recorder = require("harness.lua.trace.recorder")
local coroutines = require("harness.lua.core.coroutines")
local crypto = require("native.crypto")
local errors = require("harness.lua.core.errors")
local event_loop = require("native.io")
local json = require("native.json")

---@param path string
---@return string pem
local function read_key(path)
  local file <close>, cause = io.open(path, "rb")
  local pem = file and file:read("a")
  if not (pem and crypto.public_key(pem)) then
    errors.raise({ message = cause or path .. " holds no unencrypted RSA or P-256 private key in PEM" })
  end
  return pem
end

---@param port string
---@param algorithm string that of a new key
---@param key_file? string
local function serve(port, algorithm, key_file)
  local key = key_file and read_key(key_file) or crypto.new_key(algorithm)
  local issuer = Issuer.new(Recorder.new({ endless = true }), { key = key }):listen(math.tointeger(port))
  issuer.is_forgetful = true
  local streams, ended = assert(event_loop.stdio()), false
  coroutines.watch(streams, function(event)
    ended = event.type ~= "data"
  end)
  event_loop.write(streams, json.encode({ url = issuer.url, key = key }) .. "\n")
  coroutines.wait(function()
    return ended
  end)
end

---@param arguments string[]
---@return table
return function(arguments)
  local ok, failure = coroutines.run(function()
    serve(table.unpack(arguments))
  end)
  return { error = not ok and failure.message or nil }
end
