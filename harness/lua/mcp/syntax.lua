-- The grammars of the strings that MCP borrows from other standards. Each test takes any value, and
-- time in proportion to its length.
local syntax = {}

---RFC 4648, section 4: padded, and without line breaks.
---@param text any
---@return boolean
function syntax.is_base64(text)
  return type(text) == "string" and #text % 4 == 0 and text:find("^[%w+/]*=?=?$") ~= nil
end

---RFC 6838, with any parameters.
---@param text any
---@return boolean
function syntax.is_media_type(text)
  local rest = type(text) == "string" and text:match("^%w[%w!#$&^_.+-]*/%w[%w!#$&^_.+-]*(.*)")
  return rest == "" or (rest and rest:find("^[ \t]*;") ~= nil)
end

---@param text string
---@return boolean
local function escapes_are_whole(text)
  return not text:gsub("%%%x%x", ""):find("%", 1, true)
end

---@param authority string
---@return boolean
local function is_authority(authority)
  local host_and_port = authority:match("^[^@%[%]]*@(.*)") or authority
  local port = host_and_port:match("^%[[^@%[%]]+%](.*)") or host_and_port:match("^[^:@%[%]]*(.*)")
  return port == "" or port:find("^:%d*$") ~= nil
end

---RFC 3986, section 3. What lies between the brackets of an IP address is not examined.
---@param text any
---@return boolean
function syntax.is_uri(text)
  local rest = type(text) == "string" and text:match("^%a[%w+.-]*:(.*)")
  if not rest or rest:find("[^%w._~:/?#%[%]@!$&'()*+,;=%%-]") or not escapes_are_whole(rest) then
    return false
  end
  local authority, tail = rest:match("^//([^/?#]*)(.*)")
  tail = tail or rest
  return is_authority(authority or "") and not tail:find("[%[%]]") and not tail:find("^[^#]*#[^#]*#")
end

---@param expression string what lies between the braces
---@return boolean
local function is_expression(expression)
  for variable in (expression:gsub("^[+#./;?&]", "") .. ","):gmatch("([^,]*),") do
    local name, modifier = variable:match("^([%w_%%.]*)(.*)")
    local is_name = not ("." .. name .. "."):find("..", 1, true)
    if not is_name or not (modifier == "" or modifier == "*" or modifier:find("^:[1-9]%d?%d?%d?$")) then
      return false
    end
  end
  return true
end

---RFC 6570, with the apostrophe among the literals, as its own examples have it.
---@param text any
---@return boolean
function syntax.is_uri_template(text)
  if type(text) ~= "string" or not escapes_are_whole(text) then
    return false
  end
  local literals = text:gsub("{([^{}]*)}", function(expression)
    return is_expression(expression) and ""
  end)
  return not literals:find('[%c "<>\\^`{|}]')
end

---ISO 8601: a calendar date, in the extended or the basic form, with or without a time and a zone.
---@param text any
---@return boolean
function syntax.is_timestamp(text)
  if type(text) ~= "string" then
    return false
  end
  local month, day, time = text:match("^%d%d%d%d%-?(%d%d)%-?(%d%d)(.*)")
  if not month or month < "01" or month > "12" or day < "01" or day > "31" then
    return false
  end
  local zone = time:match("^[Tt][0-2]%d:?[0-5]%d:?[0-6]%d[.,]%d+(.*)")
    or time:match("^[Tt][0-2]%d:?[0-5]%d:?[0-6]%d(.*)")
    or time:match("^[Tt][0-2]%d:?[0-5]%d(.*)")
  return time == ""
    or zone ~= nil
      and (zone:find("^[Zz]?$") or zone:find("^[+-]%d%d$") or zone:find("^[+-]%d%d:?%d%d$")) ~= nil
end

---@param value any an id or a version that a peer gave out
---@return string? value nil unless a header can carry it back
function syntax.for_header(value)
  return type(value) == "string" and value ~= "" and not value:find("%c") and value or nil
end

return syntax
