-- Requests made from the entries of a server's listings, which may have any shape.
local protocol = require("harness.lua.mcp.protocol")
local values = require("harness.lua.core.values")

local samples = {}

---A number, as that passes for a word, a count or an id.
local MADE_UP = "1"
local MADE_UP_URI = "test://made-up"

local LARGEST_BYTES = 4 * 1024 * 1024

---@param prompt any
---@return string[] names of its arguments
---@return string[] required
function samples.arguments(prompt)
  local names, required = {}, {}
  for _, argument in ipairs(values.array(values.get(prompt, "arguments"))) do
    local name = values.get(argument, "name")
    if type(name) == "string" then
      names[#names + 1] = name
      required[#required + 1] = argument.required == true and name or nil
    end
  end
  return names, required
end

---@param prompt any
---@param is_full? boolean with the optional arguments too
---@return table? params of prompts/get, with the required arguments made up
function samples.get(prompt, is_full)
  local name, arguments = values.get(prompt, "name"), {}
  local all, required = samples.arguments(prompt)
  for _, argument in ipairs(is_full and all or required) do
    arguments[argument] = argument:lower():find("uri$") and MADE_UP_URI or MADE_UP
  end
  return type(name) == "string" and { name = name, arguments = arguments } or nil
end

---@param resource any
---@return table? params of resources/read; nil if it is listed as large
function samples.read(resource)
  local uri, size = values.get(resource, "uri"), values.get(resource, "size")
  local is_large = type(size) == "number" and size > LARGEST_BYTES
  return type(uri) == "string" and not is_large and { uri = uri } or nil
end

---A server might fetch such a resource, so no address of that kind is ever made up.
---@param uri string
---@return boolean
function samples.is_on_the_web(uri)
  return uri:lower():find("^https?:") ~= nil
end

---@param template any
---@param value? string for each variable, percent-encoded
---@return table? params of resources/read, with the variables made up and those of a query left out
function samples.expand(template, value)
  local text = values.get(template, "uriTemplate")
  if type(text) == "string" and text:find("^%a[%w+.-]*:") and not samples.is_on_the_web(text) then
    local uri = text:gsub("{[?&#;][^{}]*}", ""):gsub("{([./]?)[^{}]*}", function(mark)
      return mark .. (value or MADE_UP)
    end)
    return { uri = uri }
  end
end

---@param templates any[] URI templates
---@param uri string
---@return any[] those whose text before the first variable is how the URI begins
function samples.could_match(templates, uri)
  return values.filter(templates, function(template)
    local start = tostring(template):match("^[^{]*")
    return uri:sub(1, #start) == start
  end)
end

---@param prompt any
---@return table? params of completion/complete, for its first argument
function samples.complete_prompt(prompt)
  local name, argument = values.get(prompt, "name"), samples.arguments(prompt)[1]
  if type(name) == "string" and argument then
    return { ref = { type = "ref/prompt", name = name }, argument = { name = argument, value = "" } }
  end
end

---@param template any
---@return table? params of completion/complete, for its first variable
function samples.complete_template(template)
  local uri = values.get(template, "uriTemplate")
  local variable = type(uri) == "string" and uri:match("{[+#./;?&]?([%w_][%w_.%%]*)")
  if variable then
    return { ref = { type = "ref/resource", uri = uri }, argument = { name = variable, value = "" } }
  end
end

---@param entries any[]
---@param make fun(entry: any): table?
---@param most integer
---@return table[] params for the first entries that allow it
function samples.take(entries, make, most)
  local taken = {}
  for _, entry in ipairs(entries) do
    if #taken == most then
      break
    end
    taken[#taken + 1] = make(entry)
  end
  return taken
end

---A server may refuse arguments that were made up, and want leave or input first.
---@param call Call
---@return boolean
local function has_broken(call)
  local code = values.get(call.error, "code")
  local is_excused = code == protocol.MISSING_CAPABILITY
    or code == protocol.INVALID_PARAMS and next(call.sent.params.arguments or {}) ~= nil
    or call.status == 401
    or call.status == 403
  return not call.ok and not is_excused
end

---Makes each request. If they break and none is served, no result of that method has been judged.
---@param t Context
---@param client Client
---@param method string
---@param all table[] the params of each
---@return Call[]
function samples.request_all(t, client, method, all)
  local calls, is_served, broken = {}, false, nil
  for i, params in ipairs(all) do
    local call = client:obtain(method, params)
    calls[i] = call
    is_served, broken = is_served or call.ok == true, broken or has_broken(call) and call or nil
  end
  if broken and not is_served then
    local name = broken.sent.params[protocol.NAMED_BY[method]]
    t:miss(("%s never worked: %s met with %s"):format(method, values.show(name), broken:describe()))
  end
  return calls
end

return samples
