---@meta native.url

---@class native.url
local url = {}

---As libcurl reads it. A default port is left out.
---@param text string
---@param base? string what a relative URL is resolved against, which also removes dot segments
---@return { scheme: string, user?: string, host?: string, port?: string, path: string, query?: string }?
function url.parse(text, base) end

return url
