---Ends a scenario that a person works, if it rests on a client that does the same each time, unprompted.
---@param t Context
---@param what string
return function(t, what)
  if t.by_hand then
    t:skip("needs a driver or --host -- COMMAND, to " .. what)
  end
end
