-- Icons, which either side may attach to itself, and a server to what it offers.
local syntax = require("harness.lua.mcp.syntax")

local ICONS = "*/basic/index#icons/"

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
---@param icon table
local function check_icon(check, icon)
  check:value(is_source(icon.src), "an HTTP(S) URL, or a data: URI in Base64", "the icon's src", icon.src)
  for _, size in ipairs(values.array(icon.sizes)) do
    local is_size = size == "any" or (type(size) == "string" and size:find("^%d+[xX]%d+$"))
    check:value(is_size, 'a size such as "48x48", or "any"', "the icon's size", size)
  end
end

local WELL_FORMED = {
  level = "SHOULD",
  since = "2025-11-25",
  page = "basic/index#icons",
  summary = "An icon's source is an HTTP(S) URL or Base64 data, and its sizes are WxH or any.",
  reading = "The text describes these forms without a keyword, so another form only warns.",
  parts = { "Icon" },
  on_part = check_icon,
}

requirement "icons:definition:well-formed"(
  values.merge(WELL_FORMED, { role = "server", trigger = "a server with icons" })
)

requirement "icons:definition:client:well-formed"(
  values.merge(WELL_FORMED, { added = 3, role = "client", trigger = "a client with icons" })
)

requirement "icons:fetch:unsafe-source-refused" {
  level = "MUST",
  role = "client",
  since = "2025-11-25",
  statements = { ICONS .. 3, ICONS .. 4 },
  summary = "No connection is made for an icon with an unsafe scheme, or on plain HTTP at another origin.",
  partial = "How the bytes of an icon are handled.",
  reading = "A client that fetches no icons passes.",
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
