---@meta native.framing

---@class SseEvent
---@field type? string
---@field data? string
---@field id? string
---@field retry? string

---@class HttpPart
---@field part "head"|"body"|"end"|"broken"
---@field bytes string

---@class Reader
local Reader = {}

---@param bytes string
---@return any[] completed lines that are not blank, SseEvents or HttpParts
function Reader:feed(bytes) end

---@return integer bytes held for an unfinished line or event
function Reader:held() end

---@return string unfinished the last line so far
function Reader:rest() end

---@return boolean midway whether an HTTP message is unfinished
function Reader:is_midway() end

---@class native.framing
local framing = {}

---@return Reader
function framing.lines() end

---@return Reader
function framing.sse() end

---@return Reader
function framing.http() end

---@param bytes string an HTTP head
---@return string start_line
---@return { name: string, value: string }[] headers
function framing.head(bytes) end

---@param headers table<string, string> gets them by lower-case name; repeats are joined with commas
---@param bytes string an HTTP head
---@return string start_line
function framing.add_headers(headers, bytes) end

return framing
