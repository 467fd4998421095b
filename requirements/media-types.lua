-- The media types of resources, templates and content.
local host = require("native.host")
local syntax = require("harness.lua.mcp.syntax")

local PAGE = "server/resources#resource-contents"

---How the files of each type begin.
local SIGNATURES = {
  ["application/pdf"] = "^%%PDF%-",
  ["audio/wav"] = "^RIFF....WAVE",
  ["image/gif"] = "^GIF8[79]a",
  ["image/jpeg"] = "^\xFF\xD8\xFF",
  ["image/png"] = "^\x89PNG",
  ["image/webp"] = "^RIFF....WEBP",
}
-- The same, once the bytes were taken for UTF-8 or for Latin-1.
local AS_TEXT = { "^\u{FFFD}PNG", "^\u{89}PNG", "^\u{FFFD}\u{FFFD}\u{FFFD}", "^\u{FF}\u{D8}\u{FF}" }
local HEAD_LENGTH = 32

---@param base64 string
---@return string bytes the first of them
local function head_of(base64)
  return host.unbase64(base64:sub(1, HEAD_LENGTH)) or ""
end

---@param bytes string
---@return string? kind their media type, or words for what befell them
local function kind_of(bytes)
  for media_type, signature in pairs(SIGNATURES) do
    if bytes:find(signature) then
      return media_type
    elseif head_of(bytes):find(signature) then
      return "Base64 of " .. media_type
    end
  end
  for _, signature in ipairs(AS_TEXT) do
    if bytes:find(signature) then
      return "an image that was decoded as text"
    end
  end
end

advice "resources:media-type" {
  harm = "wrong-data",
  matters = "A host cannot show the content, and a model's API may refuse the whole conversation for it.",
  mend = "Read the file as bytes, encode them in Base64 once, and give their own type, such as image/png.",
}

requirement "resources:media-type:well-formed" {
  added = 3,
  level = "SHOULD",
  role = "server",
  page = PAGE,
  summary = "The mimeType of a resource, a template or a tool's content has a type and a subtype.",
  reading = "The text calls it a MIME type without a keyword, so this only warns.",
  trigger = "a resource or content with a mimeType",
  parts = { "Media", "Contents", "Resource", "Template" },
  within = {
    "resources/list result",
    "resources/templates/list result",
    "resources/read result",
    "tools/call result",
  },
  on_part = function(check, part)
    if type(part.mimeType) == "string" then
      check:value(syntax.is_media_type(part.mimeType), "a type and a subtype", "mimeType", part.mimeType)
    end
  end,
}

requirement "resources:media-type:fits-bytes" {
  added = 3,
  level = "POLICY",
  profile = "robustness",
  by_default = 3,
  warns = true,
  role = "server",
  page = PAGE,
  summary = "An image, audio or a blob is not of another format than its mimeType says, nor encoded twice, "
    .. "nor decoded as text.",
  reading = "PNG, JPEG, GIF, WebP, WAV and PDF are known by their first bytes. Other bytes are not judged.",
  trigger = "an image, audio or a binary resource",
  parts = { "Media", "Contents" },
  subject_only = true,
  on_part = function(check, part)
    local base64 = part.data or part.blob
    local bytes = SIGNATURES[part.mimeType] and (type(base64) == "string" and head_of(base64) or part.text)
    local kind = type(bytes) == "string" and kind_of(bytes)
    if kind then
      check:that(kind == part.mimeType, "the bytes of " .. part.mimeType, "those of " .. kind)
    end
  end,
}
