-- An update may be for a resource that was subscribed to, or for a part of one.

---@param uri any
---@param subscribed any[]
---@return boolean
return function(uri, subscribed)
  for _, whole in ipairs(type(uri) == "string" and subscribed or {}) do
    -- Where a name merely goes on, as from "a/b" to "a/bc", it is another resource's.
    if
      type(whole) == "string"
      and uri:sub(1, #whole) == whole
      and not uri:sub(#whole, #whole + 1):find("%w%w")
    then
      return true
    end
  end
  return false
end
