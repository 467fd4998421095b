---@meta native.host

---@class native.host
---@field version string mcpspar's
local host = {}

---@param path string
function host.open_transcript(path) end

---@return boolean
function host.has_transcript() end

---Writes an event, if a transcript is open.
---@param event table
---@param bytes? string
function host.append(event, bytes) end

---@param path string
---@param bytes string
---@param is_executable? boolean
function host.write_file(path, bytes, is_executable) end

---@param prefix string
---@return string[] paths the built-in Lua files under it, sorted
function host.files(prefix) end

---@param path string a built-in file
---@param environment table
---@return function
function host.load(path, environment) end

---@param bytes string
---@return string line with controls and invalid bytes escaped
function host.printable(bytes) end

---@param bytes string
---@return string
function host.base64(bytes) end

---@param text string
---@return string?
function host.unbase64(text) end

---@param text string
---@return string digits that are the same for the same text, within one Lua state only
function host.fingerprint(text) end

---Has the supervisor stop the replica and start it again. Nothing else happens meanwhile.
---@param replica integer
---@return string problem empty if it listens again
function host.restart_replica(replica) end

return host
