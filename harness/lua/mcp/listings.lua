-- The four listings of MCP.

---@class Listing
---@field method string
---@field member string where a result has its entries
---@field key string the member that tells entries apart
---@field capability string

local listings = {}

---@type Listing[]
listings.ALL = {
  { method = "tools/list", member = "tools", key = "name", capability = "tools" },
  { method = "prompts/list", member = "prompts", key = "name", capability = "prompts" },
  { method = "resources/list", member = "resources", key = "uri", capability = "resources" },
  {
    method = "resources/templates/list",
    member = "resourceTemplates",
    key = "uriTemplate",
    capability = "resources",
  },
}

---@type table<string, Listing>
listings.BY_METHOD = {}
for _, listing in ipairs(listings.ALL) do
  listings.BY_METHOD[listing.method] = listing
end

return listings
