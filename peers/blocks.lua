-- A sample of each kind of content block.
local protocol = require("harness.lua.mcp.protocol")

local PIXEL = "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAAAAAA6fptVAAAACklEQVR4nGNgAAAAAgABSK+kcQAAAABJRU5ErkJggg=="
local SILENCE = "UklGRiQAAABXQVZFZm10IBAAAAABAAEAQB8AAEAfAAABAAgAZGF0YQAAAAA="

local blocks = {}

blocks.ICON = { src = "data:image/png;base64," .. PIXEL, mimeType = "image/png", sizes = { "1x1" } }

---@type table<string, table>
blocks.OF = {
  text = { type = "text", text = "plain text" },
  image = { type = "image", data = PIXEL, mimeType = "image/png" },
  audio = { type = "audio", data = SILENCE, mimeType = "audio/wav" },
  resource = {
    type = "resource",
    resource = { uri = "test://embedded-resource", mimeType = "text/plain", text = "embedded text" },
  },
  resource_link = { type = "resource_link", uri = "test://static-text", name = "static-text" },
}

---@param revision string
---@param kind string
---@return boolean
function blocks.has(revision, kind)
  return kind ~= "audio" and kind ~= "resource_link" or protocol.revision(revision)[kind] == true
end

return blocks
