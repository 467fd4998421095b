-- Reads the MCP exchanges of an HTTP Archive, as browsers and mitmproxy save them.
local SavedStream = require("harness.lua.trace.recording.saved_stream")
local host = require("native.host")
local json = require("native.json")
local url = require("harness.lua.core.url")
local values = require("harness.lua.core.values")

local get = values.get

---@param body any a request's postData, or a response's content
---@return string? bytes nil if the body was not saved
local function bytes_of(body)
  local text = get(body, "text")
  if type(text) ~= "string" then
    return nil
  end
  return body.encoding == "base64" and host.unbase64(text) or text
end

---@param start string
---@param fields any
---@return string
local function head_of(start, fields)
  local lines = { start }
  for _, field in ipairs(values.array(fields)) do
    local name, value = get(field, "name"), get(field, "value")
    -- Bodies are saved decoded, and a name with a colon is HTTP/2's form of the first line.
    if
      type(name) == "string"
      and type(value) == "string"
      and not name:find("^:")
      and name:lower() ~= "content-encoding"
    then
      lines[#lines + 1] = name .. ": " .. value:gsub("\r?\n", ", ")
    end
  end
  return table.concat(lines, "\r\n") .. "\r\n\r\n"
end

---@param entry any
---@return Url?
local function url_of(entry)
  local text = get(entry, "request", "url")
  return type(text) == "string" and (url.split(text) or url.split(text, "http://localhost/")) or nil
end

---@param entry any
---@return string? place the URL without its query
local function place_of(entry)
  local parts = url_of(entry)
  return parts and parts.origin .. parts.path
end

---Chromium saves a stream's events apart from its body.
---@param entry any
---@return string?
local function stream_of(entry)
  local events = {}
  for i, event in ipairs(values.array(entry._eventSourceMessages)) do
    events[i] = ("event: %s\ndata: %s\n\n"):format(
      get(event, "eventName") or "message",
      (tostring(get(event, "data")):gsub("\n", "\ndata: "))
    )
  end
  return events[1] and table.concat(events)
end

---@param entry any
---@return SavedStream? stream if the entry is the GET of an HTTP+SSE connection
local function saved_stream(entry)
  local is_get = get(entry, "request", "method") == "GET" and place_of(entry)
  return is_get
      and SavedStream.read(entry.request.url, bytes_of(get(entry, "response", "content")) or stream_of(entry))
    or nil
end

---An archive holds all that a page fetched. An endpoint is wherever JSON-RPC was posted to.
---@param entries any[]
---@return any[] entries in the order of their starts
local function mcp_entries(entries)
  local endpoints, positions = {}, {}
  for position, entry in ipairs(entries) do
    local body = bytes_of(get(entry, "request", "postData"))
    if body and place_of(entry) and body:find('"jsonrpc"', 1, true) then
      endpoints[place_of(entry)] = true
    end
    positions[entry] = position
  end
  local chosen = values.filter(entries, function(entry)
    local verb = get(entry, "request", "method")
    local is_saved = verb == "GET"
      or verb == "DELETE"
      or (verb == "POST" and bytes_of(entry.request.postData))
    return endpoints[place_of(entry)] and is_saved or saved_stream(entry)
  end)
  table.sort(chosen, function(a, b)
    local began_a, began_b = tostring(a.startedDateTime), tostring(b.startedDateTime)
    return began_a < began_b or (began_a == began_b and positions[a] < positions[b])
  end)
  return chosen
end

---@param entry any
---@param emit fun(event: table, bytes?: string)
---@param stream? SavedStream its response, of which only the first event is played now
local function play_entry(entry, emit, stream)
  local request, response = entry.request, values.object(entry.response)
  local target = url_of(entry).target
  emit({ event = "open", transport = "http", partial = true })
  emit(
    { event = "head", from = "client" },
    head_of(("%s %s HTTP/1.1"):format(request.method, target), request.headers)
  )
  emit({ event = "data", from = "client" }, bytes_of(request.postData) or "")
  emit({ event = "end", from = "client", how = "clean" })
  local body, is_whole = bytes_of(response.content) or stream_of(entry), false
  if math.type(response.status) == "integer" and response.status >= 200 then
    local head = head_of("HTTP/1.1 " .. response.status, response.headers)
    emit({ event = "head", from = "server" }, head)
    emit({ event = "data", from = "server" }, stream and stream:deal(1) or body or "")
    if stream then
      return
    end
    -- A stream may still have been open when the archive was saved, and a body may have been left out.
    is_whole = body ~= nil and body ~= "" and not head:lower():find("text/event-stream", 1, true)
  end
  emit(is_whole and { event = "end", from = "server", how = "clean" } or { event = "abort", unsaved = true })
end

---@param file LineFile
---@param first string
---@param begin fun(start: Start): EventSink
return function(file, first, begin)
  local text = first .. file.stream:read("a")
  local archive, problem = json.decode(text)
  if archive == nil then
    local cause, byte = assert(problem):match("^(.*) at byte (%d+)$")
    local _, feeds = text:sub(1, tonumber(byte) - 1):gsub("\n", "")
    file:refuse("not JSON: " .. cause, file.number + feeds)
  elseif json.type(get(archive, "log", "entries")) ~= "array" then
    file:refuse("not a transcript, JSON Lines of messages, or a HAR file with log.entries")
  end
  local entries = mcp_entries(archive.log.entries)
  if not entries[1] then
    file:refuse(
      ("none of the %d entries posts a JSON-RPC message whose body was saved"):format(#archive.log.entries)
    )
  end
  local take, seq = begin({ scenario = file.path, role = "both", transport = "http" }), 0
  local function emit_on(channel)
    return function(event, bytes)
      seq = seq + 1
      take(values.merge(event, { seq = seq, channel = channel }), bytes)
    end
  end
  local streams, by_target = {}, {}
  local function deal(stream, bytes)
    if stream and bytes ~= "" then
      emit_on(streams[stream])({ event = "data", from = "server" }, bytes)
    end
  end
  for channel, entry in ipairs(entries) do
    local opened, posted = saved_stream(entry), bytes_of(entry.request.postData)
    local stream = by_target[url_of(entry).target]
    deal(stream, stream and stream:before(posted))
    play_entry(entry, emit_on(channel), opened)
    deal(stream, stream and stream:after(posted))
    if opened then
      streams[opened], by_target[opened.target] = channel, opened
    end
  end
end
