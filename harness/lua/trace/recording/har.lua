-- Reads the MCP exchanges of an HTTP Archive, as browsers and mitmproxy save them.
local SavedStream = require("harness.lua.trace.recording.saved_stream")
local body_of = require("harness.lua.trace.recording.har_body")
local json = require("native.json")
local url = require("harness.lua.core.url")
local values = require("harness.lua.core.values")

local get = values.get

local IS_STREAM, CODING = "\ncontent-type: text/event-stream", "content-encoding"

---@param start string
---@param fields any
---@return string
local function head_of(start, fields)
  local lines = { start }
  for _, field in ipairs(values.array(fields)) do
    local name, value = get(field, "name"), get(field, "value")
    -- Bodies are passed on decoded, and a name with a colon is HTTP/2's form of the first line.
    if
      type(name) == "string"
      and type(value) == "string"
      and not name:find("^:")
      and not (#name == #CODING and name:lower() == CODING)
    then
      lines[#lines + 1] = name .. ": " .. (value:find("\n", 1, true) and value:gsub("\r?\n", ", ") or value)
    end
  end
  return table.concat(lines, "\r\n") .. "\r\n\r\n"
end

-- A POST to the authorization endpoint is most often the form of its own page.
local OAUTH_VERBS =
  { authorization_endpoint = "GET", token_endpoint = "POST", registration_endpoint = "POST" }

---@type fun(text: string): Url?
local split_url = values.once_in_a_row(function(text)
  return url.split(text) or url.split(text, "http://localhost/")
end)

---@param entry any
---@return Url?
local function url_of(entry)
  local text = get(entry, "request", "url")
  return type(text) == "string" and split_url(text) or nil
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
  return is_get and SavedStream.read(entry.request.url, body_of(entry.response) or stream_of(entry)) or nil
end

---Of an HTTP+SSE stream that was not saved, this much follows from the posts: the endpoint that it named.
---@param entries any[] in the order of their starts
local function restore_endpoints(entries)
  local unsaved
  for _, entry in ipairs(entries) do
    local verb, parts = get(entry, "request", "method"), url_of(entry)
    local head = verb == "GET" and head_of("", get(entry, "response", "headers")):lower()
    if parts and head and head:find(IS_STREAM, 1, true) then
      local is_streamable = head_of("", entry.request.headers):lower():find("\nmcp-session-id:", 1, true)
      unsaved = not (is_streamable or body_of(entry.response) or stream_of(entry)) and entry or nil
    elseif parts and unsaved and verb == "POST" and parts.origin == url_of(unsaved).origin then
      local message = json.decode(body_of(entry.request) or "")
      if get(message, "jsonrpc") then
        local is_taken = get(entry, "response", "status") == 202 and message.id ~= nil and message.method
        local endpoint = { eventName = "endpoint", data = parts.target }
        unsaved._eventSourceMessages, unsaved = json.array({ is_taken and endpoint or nil }), nil
      end
    end
  end
end

---A page may sign its user in with other issuers too, so only those count that resource metadata names.
---@param entries any[]
---@return table<string, string> verbs by the place of each endpoint, the one with which a client goes there
local function oauth_endpoints(entries)
  local documents, is_named, verbs = {}, {}, {}
  for _, entry in ipairs(entries) do
    local is_metadata = (place_of(entry) or ""):find("/.well-known/", 1, true)
    local document = values.object(is_metadata and json.decode(body_of(get(entry, "response")) or ""))
    documents[#documents + 1] = is_metadata and document or nil
    for _, issuer in ipairs(values.array(document.authorization_servers)) do
      is_named[tostring(issuer):gsub("/$", "")] = true
    end
  end
  for _, document in ipairs(documents) do
    for member, verb in pairs(is_named[tostring(document.issuer):gsub("/$", "")] and OAUTH_VERBS or {}) do
      local place = place_of({ request = { url = document[member] } })
      if place then
        verbs[place] = verb
      end
    end
  end
  return verbs
end

---An archive holds all that a page fetched. An endpoint is wherever JSON-RPC was posted to.
---@param entries any[]
---@param oauth table<string, string>
---@return any[] entries in the order of their starts
local function mcp_entries(entries, oauth)
  local endpoints, positions = {}, {}
  for position, entry in ipairs(entries) do
    local place = place_of(entry)
    local body = place and not endpoints[place] and body_of(entry.request)
    if place and body and body:find('"jsonrpc"', 1, true) then
      endpoints[place] = true
    end
    positions[entry] = position
  end
  local sorted = values.filter(entries, values.is_object)
  table.sort(sorted, function(a, b)
    local began_a, began_b = tostring(a.startedDateTime), tostring(b.startedDateTime)
    return began_a < began_b or (began_a == began_b and positions[a] < positions[b])
  end)
  restore_endpoints(sorted)
  return values.filter(sorted, function(entry)
    local verb = get(entry, "request", "method")
    local is_oauth = next(endpoints) and verb and oauth[place_of(entry)] == verb
    return endpoints[place_of(entry)] and values.has({ "GET", "POST", "DELETE" }, verb)
      or is_oauth
      or saved_stream(entry)
  end)
end

---@param entry any
---@param emit fun(event: table, bytes?: string)
---@param stream? SavedStream its response, of which only the first event is played now
---@param is_oauth boolean only its request is judged
local function play_entry(entry, emit, stream, is_oauth)
  local request, response = entry.request, values.object(entry.response)
  local target = url_of(entry).target
  emit({ event = "open", transport = "http", partial = true, aside = is_oauth or nil })
  emit(
    { event = "head", from = "client" },
    head_of(("%s %s HTTP/1.1"):format(request.method, target), request.headers)
  )
  local posted, is_posted_cut = body_of(request)
  if request.method == "POST" and (not posted or is_posted_cut) then
    if not is_oauth then
      emit({ event = "lost", from = "client" })
    end
    return emit({ event = "abort", unsaved = true })
  end
  emit({ event = "data", from = "client" }, posted or "")
  emit({ event = "end", from = "client", how = "clean" })
  if is_oauth then
    return emit({ event = "abort", unsaved = true })
  elseif math.type(response.status) == "integer" and response.status >= 200 then
    local head, body, is_cut = head_of("HTTP/1.1 " .. response.status, response.headers), body_of(response)
    emit({ event = "head", from = "server" }, head)
    emit({ event = "data", from = "server" }, stream and stream:deal(1) or body or stream_of(entry) or "")
    if stream then
      return
    elseif body and not is_cut and not head:lower():find(IS_STREAM, 1, true) then
      return emit({ event = "end", from = "server", how = "clean" })
    end
  end
  -- A stream may still have been open when the archive was saved.
  emit({ event = "lost", from = "server" })
  emit({ event = "abort", unsaved = true })
end

---@param file LineFile
---@param archive any[] its entries
---@param begin fun(start: Start): EventSink
return function(file, archive, begin)
  local oauth = oauth_endpoints(archive)
  local entries = mcp_entries(archive, oauth)
  if not entries[1] then
    file:refuse(("none of the %d entries posts a JSON-RPC message whose body was saved"):format(#archive), 1)
  end
  local take, seq = begin({ scenario = file.path, role = "both", transport = "http" }), 0
  local function emit_on(channel)
    return function(event, bytes)
      seq = seq + 1
      event.seq, event.channel = seq, channel
      take(event, bytes)
    end
  end
  local streams, by_target = {}, {}
  local function deal(stream, bytes)
    if stream and bytes ~= "" then
      emit_on(streams[stream])({ event = "data", from = "server" }, bytes)
    end
  end
  for channel, entry in ipairs(entries) do
    local opened, stream = saved_stream(entry), by_target[url_of(entry).target]
    local posted = stream and body_of(entry.request)
    deal(stream, stream and stream:before(posted))
    play_entry(entry, emit_on(channel), opened, oauth[place_of(entry)] ~= nil)
    deal(stream, stream and stream:after(posted))
    local unanswered = stream and stream:unanswered(posted)
    if unanswered and get(entry, "response", "status") == 202 then
      emit_on(streams[stream])({ event = "lost", from = "server", id = unanswered })
    end
    if opened then
      streams[opened], by_target[opened.target] = channel, opened
    end
  end
end
