---@meta native.fork

---@class Forked
local Forked = {}

---@return any answer what the work returned; nil if it raised an error, or its process did not start or was killed
function Forked:wait() end

---@class native.fork
local fork = {}

---@param work fun(): any runs in a copy of this process, and returns a JSON value. It may not use the event loop
---@return Forked
function fork.start(work) end

return fork
