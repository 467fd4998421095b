-- A body that libcurl cannot decode is one that was not judged, and not one that the server withheld.
local errors = require("harness.lua.core.errors")

---@param event IoEvent of a transfer that is being decoded
return function(event)
  if event.how == "undecodable" then
    local reason = "the Content-Encoding of a response could not be undone: " .. event.data
    errors.raise({ stop = { verdict = "not-exercised", reason = reason, control_failed = true } })
  end
end
