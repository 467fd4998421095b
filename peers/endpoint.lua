-- Where the `endpoint` event of the HTTP+SSE transport tells a client to post.
local endpoint = {}

local DEFAULT_PORTS = { http = ":80", https = ":443" }

---@param url string
---@return string? origin in a form that can be compared; nil if the URL is relative
---@return string target
function endpoint.split(url)
  local scheme, authority, rest = url:match("^(%a[%w+.-]*)://([^/?#]*)([^#]*)")
  if not scheme then
    return nil, url:match("^[^#]*")
  end
  local origin, port = (scheme .. "://" .. authority):lower(), DEFAULT_PORTS[scheme:lower()]
  origin = port and origin:sub(-#port) == port and origin:sub(1, -#port - 1) or origin
  return origin, rest:find("^/") and rest or "/" .. rest
end

---@param path string
---@return string[]
local function segments_of(path)
  local segments = {}
  for segment in path:gmatch("/([^/]*)") do
    segments[#segments + 1] = segment
  end
  return segments
end

---@param base string a path
---@param path string absolute, or relative to the base
---@return string
local function join(base, path)
  local is_absolute = path:find("^/")
  local kept, steps =
    segments_of(is_absolute and "" or base), segments_of(is_absolute and path or "/" .. path)
  table.remove(kept)
  for i, step in ipairs(steps) do
    if step == ".." then
      table.remove(kept)
    end
    if step ~= "." and step ~= ".." then
      kept[#kept + 1] = step
    elseif i == #steps then
      kept[#kept + 1] = ""
    end
  end
  return "/" .. table.concat(kept, "/")
end

---@param base string the stream's URL, or only its target
---@param reference? string the event's data
---@return string? target nil if the data is not a URI
---@return string? origin if the data or the base names one
function endpoint.resolve(base, reference)
  if not reference or reference == "" or reference:find("[%c ]") then
    return nil
  end
  local base_origin, base_target = endpoint.split(base)
  if reference:find("^//") then
    reference = (base_origin or "http"):match("^[^:]*") .. ":" .. reference
  end
  local origin, target = endpoint.split(reference)
  local path, query = target:match("^([^?]*)(.*)")
  local base_path = base_target:match("^[^?]*")
  return (path == "" and base_path or join(base_path, path)) .. query, origin or base_origin
end

return endpoint
