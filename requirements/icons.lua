-- Icons, which a server may attach to itself and to what it lists.
local listings = require("harness.lua.mcp.listings")
local syntax = require("harness.lua.mcp.syntax")

local get = values.get
local ICONS = "*/basic/index#icons/"
local LISTS = { "tools", "prompts", "resources", "resourceTemplates", "content" }

---@param source any
---@return boolean
local function is_source(source)
  local scheme = syntax.is_uri(source) and source:match("^[^:]*"):lower()
  if scheme == "data" then
    local kind, data = source:match("^([^,]*),(.*)")
    return kind ~= nil
      and kind:sub(-7):lower() == ";base64"
      and (syntax.is_base64(data) or data:find("%%") ~= nil)
  end
  return scheme == "https" or scheme == "http"
end

---@param check Check
---@param holder any
local function judge_icons(check, holder)
  if not get(holder, "icons") then
    return
  end
  for _, icon in ipairs(values.array(holder.icons)) do
    local source = get(icon, "src")
    check:value(is_source(source), "an HTTP(S) URL, or a data: URI in Base64", "the icon's src", source)
    for _, size in ipairs(values.array(get(icon, "sizes"))) do
      local is_size = size == "any" or (type(size) == "string" and size:find("^%d+[xX]%d+$"))
      check:value(is_size, 'a size such as "48x48", or "any"', "the icon's size", size)
    end
  end
end

requirement "icons:definition:well-formed" {
  level = "SHOULD",
  role = "server",
  since = "2025-11-25",
  page = "basic/index#icons",
  summary = "An icon's source is an HTTP(S) URL or Base64 data, and its sizes are WxH or any.",
  reading = "The text describes these forms without a keyword, so another form only warns.",
  trigger = "a server with icons",
  methods = { "initialize", "server/discover", "tools/call", table.unpack(values.keys(listings.BY_METHOD)) },
  on_result = function(check, response)
    local result = response.body
    judge_icons(check, response.meta[META.server_info] or result.serverInfo)
    for _, member in ipairs(LISTS) do
      if result[member] then
        for _, item in ipairs(values.array(result[member])) do
          judge_icons(check, item)
        end
      end
    end
  end,
}

requirement "icons:fetch:unsafe-source-refused" {
  level = "MUST",
  role = "client",
  since = "2025-11-25",
  statements = { ICONS .. 3, ICONS .. 4 },
  summary = "No connection is made for an icon with an unsafe scheme, or on plain HTTP at another origin.",
  reading = "A client that fetches no icons passes. How the bytes of an icon are handled cannot be seen.",
}

requirement "icons:render:png-and-jpeg" {
  level = "MUST",
  role = "client",
  since = "2025-11-25",
  statements = { ICONS .. 1 },
  summary = "A client that shows icons can show PNG and JPEG.",
  unobservable = "Only the user interface shows it.",
}

requirement "icons:render:svg-and-webp" {
  level = "SHOULD",
  role = "client",
  since = "2025-11-25",
  statements = { ICONS .. 2 },
  summary = "A client that shows icons can show SVG and WebP.",
  unobservable = "Only the user interface shows it.",
}
