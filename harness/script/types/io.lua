---@meta native.io

---@class IoEvent
---@field type "accept"|"sent"|"head"|"data"|"stderr"|"end"|"exit"|"signal"
---@field handle integer
---@field number integer a new connection, or an exit status, which is negative for a signal
---@field how? "clean"|"cut"|"reset"|"refused"|"overlong"|"failed"
---@field data string

---The hub; harness/io/hub.h says what each call does. What opens something returns its handle, or
---nil and the cause.
---@class native.io
local hub = {}

---@param port integer
---@param accepting boolean
---@return integer? handle
---@return integer|string port_or_cause
function hub.listen(port, accepting) end

---@param host string
---@param port integer
---@return integer?, string?
function hub.connect(host, port) end

---@return integer?, string?
function hub.stdio() end

---@param argv string[]
---@return integer?, string?
function hub.spawn(argv) end

---@param url string
---@param method string
---@param headers string[] in libcurl's notation
---@param body? string
---@return integer?, string?
function hub.fetch(url, method, headers, body) end

---@param handle integer
---@param bytes string
function hub.write(handle, bytes) end

---@param handle integer
function hub.shutdown(handle) end

---@param handle integer
---@param signal integer
function hub.kill(handle, signal) end

---@param handle integer
function hub.reset(handle) end

---@param handle integer
function hub.close(handle) end

---@param source integer
---@param sink integer
function hub.pace(source, sink) end

---@return number milliseconds on a monotonic clock
function hub.now() end

---@param timeout_ms? number
---@return IoEvent?
function hub.next(timeout_ms) end

return hub
