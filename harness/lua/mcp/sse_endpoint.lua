-- Where the `endpoint` event of the HTTP+SSE transport tells a client to post.
local url = require("harness.lua.core.url")

local sse_endpoint = {}

---@param base string the stream's URL, or only its target
---@param reference? string the event's data
---@return string? target nil if the data is not a URI
---@return string? origin
function sse_endpoint.resolve(base, reference)
  local parts = reference
    and reference:find("^[^%c ]+$")
    and url.split(reference, base:find("^/") and "http://localhost" .. base or base)
  if parts then
    return parts.target, parts.origin
  end
end

return sse_endpoint
