---@meta native.io

---@class IoEvent
---@field type "accept"|"sent"|"head"|"data"|"stderr"|"end"|"exit"|"signal"
---@field handle integer
---@field number integer a new connection, or an exit status, which is negative for a signal
---@field how? "clean"|"cut"|"reset"|"refused"|"overlong"|"undecodable"|"dropped"|"failed"
---@field data string

---The event loop; harness/io/loop.h says what each call does. What opens something returns its handle, or
---nil and the cause.
---@class native.io
local event_loop = {}

---@param port integer
---@param accepting boolean
---@return integer? handle
---@return integer|string port_or_cause
function event_loop.listen(port, accepting) end

---@return integer
function event_loop.free_port() end

---@param host string
---@param port integer
---@return integer?, string?
function event_loop.connect(host, port) end

---@return integer?, string?
function event_loop.stdio() end

---@param argv string[]
---@return integer?, string?
function event_loop.spawn(argv) end

---@param url string
---@param method? string none to connect and do no more
---@param headers string[] in libcurl's notation
---@param body? string
---@param decode? boolean undo the response's Content-Encoding; a body that defies that ends as "undecodable"
---@param connection? integer a kept one
---@return integer?, string?
function event_loop.fetch(url, method, headers, body, decode, connection) end

---@return integer
function event_loop.keep_connection() end

---@param handle integer
---@param bytes string
function event_loop.write(handle, bytes) end

---@param handle integer
function event_loop.shutdown(handle) end

---@param handle integer
---@param signal integer
function event_loop.kill(handle, signal) end

---@param handle integer
function event_loop.reset(handle) end

---@param handle integer
function event_loop.close(handle) end

---@param source integer
---@param sink integer
function event_loop.pace(source, sink) end

---@return number milliseconds on a monotonic clock
function event_loop.now() end

---@param timeout_ms? number
---@return IoEvent?
function event_loop.next(timeout_ms) end

return event_loop
