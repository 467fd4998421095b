---Ends a scenario that is being served, if it rests on what only a driver can do or report.
---@param t Context
---@param what string
return function(t, what)
  if t.served then
    t:skip("needs a driver, to " .. what)
  end
end
