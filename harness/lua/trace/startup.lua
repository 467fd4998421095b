-- Waiting for a subject to start.
local bounds = require("native.bounds")
local coroutines = require("harness.lua.core.coroutines")

---As `coroutines.wait`, but a subject that says it is installing itself gets five minutes more.
---@generic T
---@param recorder Recorder
---@param ready fun(): T?
---@param timeout_ms number
---@return T?
return function(recorder, ready, timeout_ms)
  return coroutines.wait(ready, timeout_ms)
    or (recorder.installing and coroutines.wait(ready, bounds.INSTALL_MS))
    or nil
end
