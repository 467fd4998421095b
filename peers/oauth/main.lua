-- The issuer of --issuer, as a process of its own, since it outlives scenarios and serves every
-- worker. It writes its URL and its key as one line, and stays until its input ends. The arguments are
-- its port and, optionally, the file of its key.
local Issuer = require("peers.oauth.issuer")
local Tape = require("harness.runtime.tape")
local crypto = require("native.crypto")
local hub = require("native.io")
local json = require("native.json")
local locate = require("harness.runtime.locate")
local tasks = require("harness.runtime.tasks")

---@param path string
---@return string pem
local function read_key(path)
  local file <close>, cause = io.open(path, "rb")
  local pem = file and file:read("a")
  if not (pem and crypto.public_key(pem)) then
    locate.raise({ message = cause or path .. " holds no unencrypted RSA or P-256 private key in PEM" })
  end
  return pem
end

---@param port string
---@param algorithm string that of a new key
---@param key_file? string
local function serve(port, algorithm, key_file)
  local key = key_file and read_key(key_file) or crypto.new_key(algorithm)
  local issuer = Issuer.new(Tape.new({ endless = true }), { key = key }):listen(math.tointeger(port))
  issuer.is_forgetful = true
  local streams, ended = assert(hub.stdio()), false
  tasks.watch(streams, function(event)
    ended = event.type ~= "data"
  end)
  hub.write(streams, json.encode({ url = issuer.url, key = key }) .. "\n")
  tasks.wait(function()
    return ended
  end)
end

---@param arguments string[]
---@return table
return function(arguments)
  local ok, failure = tasks.run(function()
    serve(table.unpack(arguments))
  end)
  return { error = not ok and failure.message or nil }
end
