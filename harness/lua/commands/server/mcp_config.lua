-- The "server.mcp_config" job: takes a server from the JSON file in which a host keeps its servers.
local errors = require("harness.lua.core.errors")
local json = require("native.json")
local secrets = require("harness.lua.trace.secrets")
local values = require("harness.lua.core.values")

local get = values.get

---Where hosts keep the mapping of names to servers.
local PLACES = { { "mcpServers" }, { "servers" }, { "mcp", "servers" }, { "context_servers" } }

---@class HostFile
---@field job Job
---@field path string
---@field content any
---@field secrets string[]

---@param ok any
---@param format string
---@param ... any
local function demand(ok, format, ...)
  if not ok then
    errors.raise({ message = format:format(...) })
  end
end

---@param path string
---@return string
local function read_text(path)
  local stream <close>, problem = io.open(path, "rb")
  local text, unreadable = nil, problem
  if stream then
    text, unreadable = stream:read("a")
  end
  demand(text, "cannot read %s", stream and ("%s: %s"):format(path, unreadable) or unreadable)
  ---@cast text -nil
  demand(utf8.len(text) and not text:find("\0", 1, true), "%s is not UTF-8; save it as that", path)
  return (text:gsub("^\u{FEFF}", ""))
end

---@param text string JSON that may have comments, and commas after the last member or item
---@return string plain with spaces in their place, so that each line is where it was
local function without_comments(text)
  local pieces, at, comma = {}, 1, nil
  while at <= #text do
    local piece = text:match("^//[^\n]*", at) or text:match("^/%*.-%*/", at) or text:match("^%s+", at)
    if piece then
      pieces[#pieces + 1] = piece:gsub("[^\n]", " ")
    else
      local stop = text:sub(at, at) == '"' and text:find('["\\]', at + 1) or at
      while stop > at and text:sub(stop, stop) == "\\" do
        stop = text:find('["\\]', stop + 2) or at
      end
      piece = text:sub(at, stop)
      if comma and (piece == "}" or piece == "]") then
        pieces[comma] = " "
      end
      pieces[#pieces + 1] = piece
      comma = piece == "," and #pieces or nil
    end
    at = at + #piece
  end
  return table.concat(pieces)
end

---An editor keeps the file in a hidden folder of its workspace.
---@param path string
---@return string
local function workspace_of(path)
  local whole = path:find("^/") and path or ("%s/%s"):format(os.getenv("PWD") or ".", path)
  local folder = whole:gsub("/%./", "/"):match("^(.*)/")
  return folder:match("^(.*)/%.[^./][^/]*$") or folder
end

---@param file HostFile
---@param name string what stands between the braces
---@return string
local function value_of(file, name)
  local workspace = workspace_of(file.path)
  local predefined = {
    workspaceFolder = workspace,
    workspaceFolderBasename = workspace:match("[^/]*$"),
    userHome = os.getenv("HOME"),
    pathSeparator = "/",
    ["/"] = "/",
  }
  if predefined[name] then
    return predefined[name]
  end
  local variable, default = name:gsub("^env:", ""):match("^([%a_][%w_]*):%-(.*)")
  local input = name:match("^input:(.+)")
  if input then
    variable = input:upper():gsub("%W", "_")
    for _, described in
      ipairs(values.array(get(file.content, "inputs") or get(file.content, "mcp", "inputs")))
    do
      default = get(described, "id") == input and get(described, "default") or default
    end
  end
  variable = variable or name:gsub("^env:", ""):match("^[%a_][%w_]*$")
  demand(variable, "%s has ${%s}, which only its host can fill in", file.path, name)
  local value = os.getenv(variable)
  value = (value ~= "" or not default) and value or nil
  file.secrets[#file.secrets + 1] = value and not value:find("^/") and not value:find("^https?://") and value
    or nil
  demand(
    value or default or file.job.lacks_variables,
    "%s has ${%s}, and the environment has no variable %s",
    file.path,
    name,
    variable
  )
  return value or default and tostring(default) or "0"
end

---@param file HostFile
---@param value any
---@param what string
---@return string
local function expand(file, value, what)
  demand(
    values.has({ "string", "number", "boolean" }, json.type(value)),
    "%s: %s has to be text",
    file.path,
    what
  )
  local text = type(value) == "string" and value or json.encode(value)
  demand(not text:find("\0", 1, true), "%s: %s has a NUL character", file.path, what)
  return (text:gsub("%${([^}]*)}", function(name)
    return value_of(file, name)
  end))
end

---@param file HostFile
---@param entry table
---@param key string
---@return table<string, string>
local function mapping(file, entry, key)
  local given, expanded = entry[key] ~= json.null and entry[key] or {}, {}
  demand(values.is_object(given), '%s: "%s" maps names to text', file.path, key)
  for _, name in ipairs(values.keys(given)) do
    -- Some hosts also take $NAME. Within a longer text, that may as well be part of a password.
    local bare = type(given[name]) == "string" and given[name]:match("^%$([%a_][%w_]*)$")
    local value = bare and os.getenv(bare) and "${" .. bare .. "}" or given[name]
    expanded[name] = value ~= json.null and expand(file, value, ("%s of %s"):format(name, key)) or nil
  end
  return expanded
end

---@param file HostFile
---@param entry table
---@return table<string, string>
local function environment_of(file, entry)
  local variables = {}
  if entry.envFile and not file.job.lacks_variables then
    for line in read_text(expand(file, entry.envFile, "envFile")):gmatch("[^\r\n]+") do
      local name, value = line:gsub("^%s*export%s", ""):match("^%s*([%a_][%w_]*)%s*=%s*(.*)")
      if name then
        variables[name] = select(2, value:match("^([\"'])(.-)%1"))
          or value:gsub("%s+#.*", ""):gsub("%s+$", "")
      end
    end
  end
  return values.merge(variables, mapping(file, entry, "env"))
end

---@param file HostFile
---@param entry table
---@return string[]
local function command_of(file, entry)
  local words, variables = {}, environment_of(file, entry)
  if entry.cwd then
    words = { "sh", "-c", 'cd "$0" && exec "$@"', expand(file, entry.cwd, "cwd") }
  end
  words[#words + 1] = next(variables) and "env" or nil
  for _, name in ipairs(values.keys(variables)) do
    words[#words + 1] = name .. "=" .. variables[name]
    file.secrets[#file.secrets + 1] = secrets.looks_like_one(variables[name]) and variables[name] or nil
  end
  words[#words + 1] = expand(file, entry.command, "command")
  demand(not entry.args or json.type(entry.args) == "array", '%s: "args" is a list', file.path)
  for _, argument in ipairs(entry.args or {}) do
    words[#words + 1] = expand(file, argument, "an argument")
    file.secrets[#file.secrets + 1] = secrets.looks_like_one(words[#words]) and words[#words] or nil
  end
  return words
end

---@param file HostFile
---@param entry table
---@return string[] headers the file's, but for those that the user replaces, and then the user's
local function headers_of(file, entry)
  local listed, headers, replaced = mapping(file, entry, "headers"), {}, {}
  for i, header in ipairs(file.job.headers) do
    headers[i], replaced[header:match("^[^:]*"):lower()] = header, true
  end
  for _, name in ipairs(values.keys(listed)) do
    local is_plain = name:find("^[^%s:]+$") and not listed[name]:find("[\r\n]")
    demand(is_plain, '%s: "headers" maps each name to one line of text', file.path)
    headers[#headers + 1] = not replaced[name:lower()] and ("%s: %s"):format(name, listed[name]) or nil
  end
  return headers
end

---@param file HostFile
---@return table entry
---@return string name
local function choose(file)
  local servers, wanted = {}, file.job.mcp_server
  for _, place in ipairs(PLACES) do
    servers = values.merge(values.object(get(file.content, table.unpack(place))), servers)
  end
  local names = values.keys(servers)
  demand(names[1], '%s has no server under "mcpServers" or "servers"', file.path)
  local all = values.clip(table.concat(names, ", "), 400)
  demand(wanted or not names[2], "%s has several servers, so name one with --mcp-server: %s", file.path, all)
  local name = wanted or names[1]
  demand(servers[name], "%s has no server %s; it has %s", file.path, values.show(name), all)
  return values.object(servers[name]), name
end

---@param job Job
---@return table
return function(job)
  local path = assert(job.mcp_config)
  local content, problem = json.decode(without_comments(read_text(path)))
  demand(content ~= nil, "%s is not JSON: %s", path, problem)
  local file = { job = job, path = path, content = content, secrets = {} }
  local entry, name = choose(file)
  local address = entry.url or entry.httpUrl or entry.serverUrl
  demand(
    not address ~= not entry.command,
    '%s: %s needs either a "url" or a "command"',
    path,
    values.show(name)
  )
  local url = address and expand(file, address, "url")
  return {
    listed = {
      -- Only its transport matters where variables may be lacking.
      url = url and job.lacks_variables and address:find("${", 1, true) and "http://127.0.0.1/" or url,
      command = not url and command_of(file, entry) or nil,
      headers = url and headers_of(file, entry) or job.headers,
      secrets = file.secrets,
    },
  }
end
