-- What HTTP (RFC 9110 and 9112) and event streams (the HTML standard) leave to a sender.
local protocol = require("harness.lua.mcp.protocol")
local values = require("harness.lua.core.values")
local variations = require("harness.lua.mcp.variations")

local at, join = variations.at, values.join

local http = {}

---@param kind string
---@param name string
---@param ... string|string[] a list repeats the header
---@return Variation[]
local function header(kind, name, ...)
  local all = {}
  for i, value in ipairs({ ... }) do
    local lines = table.concat(type(value) == "table" and value or { value }, (" and %s: "):format(name))
    all[i] = { name = name .. ": " .. lines, kind = kind, path = { "headers", name }, value = value }
  end
  return all
end

---@return Variation[]
function http.of_json_type()
  return join(
    header(
      "media-type",
      "Content-Type",
      "application/json; charset=utf-8",
      'application/json;charset="UTF-8"'
    ),
    header("media-type-case", "Content-Type", "Application/JSON")
  )
end

---Each Accept lists both types by name, as MCP demands.
---@return Variation[] variations that set `headers` and `reverses_headers`
function http.of_request()
  return join(
    http.of_json_type(),
    header(
      "accept",
      "Accept",
      "text/event-stream,application/json",
      "text/html;q=0.1, application/json;q=0.9 , text/event-stream; q=0.8, */*;q=0.1",
      { "application/json", "text/event-stream" }
    ),
    header("framing", "Transfer-Encoding", "chunked"),
    header("header", "Accept-Encoding", "gzip, deflate", "identity"),
    header("header", "Accept-Language", "de-CH, *;q=0.5"),
    header("header", "Connection", "keep-alive", "close"),
    header("header", "X-Mcpspar-Note", { "", 'a, "b"; c' }),
    at("header", { "reverses_headers" }, { ["headers in the opposite order"] = true })
  )
end

---@param is_stream boolean
---@return Variation[] variations that set `headers` and `framing`
function http.of_response(is_stream)
  return join(
    is_stream and header("stream", "Content-Type", "text/event-stream;charset=UTF-8") or http.of_json_type(),
    at("framing", { "framing" }, {
      ["a body that ends with its connection"] = "close",
      ["a chunked body"] = not is_stream and "chunks" or nil,
      ["a Content-Length"] = is_stream and "length" or nil,
    }),
    header("header", "Vary", { "Accept", "Origin" }),
    header("header", "X-Mcpspar-Note", "")
  )
end

---@class EventStyle
---@field line_end? string
---@field is_unnamed? boolean
---@field is_tight? boolean no space follows a colon
---@field has_comments? boolean
---@field has_id? boolean
---@field is_primed? boolean an event without data comes first

---@param revision string
---@return Variation[] variations that set `event`, an EventStyle
function http.of_events(revision)
  local function style(field, name, value)
    return at("stream", { "event", field }, { [name] = value or true })
  end
  return join(
    style("line_end", "events whose lines end in CRLF", "\r\n"),
    style("is_unnamed", "events without a name"),
    style("is_tight", "events with no space after a colon"),
    style("has_comments", "comments between and inside events"),
    not protocol.is_modern(revision) and style("has_id", "events with ids"),
    not protocol.is_modern(revision)
      and protocol.revision(revision).stream_polling
      and style("is_primed", "a first event with an id and no data")
  )
end

---@param text string one message, which may have several lines
---@param style EventStyle
---@param id string used if the style has ids
---@return string
function http.event(text, style, id)
  local lines, colon = {}, style.is_tight and ":" or ": "
  local function field(name, value)
    lines[#lines + 1] = value and name .. colon .. value or nil
  end
  field("", style.has_comments and "keep-alive\n")
  field("id", style.is_primed and id .. "-0")
  field("data", style.is_primed and "\n")
  field("event", not style.is_unnamed and "message")
  field("", style.has_comments and "data: {}")
  for line in text:gmatch("[^\r\n]+") do
    field("data", line)
  end
  field("id", style.has_id and id)
  return ((table.concat(lines, "\n") .. "\n\n"):gsub("\n", style.line_end or "\n"))
end

return http
