---@meta native.bounds

---The limits that only C can enforce.
---@class native.bounds
---@field MOST_NESTING integer the deepest JSON that can be read
---@field DEFAULT_TIMEOUT_MS integer this and the next three are from harness/base/limits.h
---@field INSTALL_MS integer
---@field OUTPUT_KEPT integer
---@field INSTALL_MARK string
local bounds = {}

---@param memory_bytes number
---@param head_bytes number
function bounds.set(memory_bytes, head_bytes) end

---Allows a little more memory, for the report.
---@return string message
function bounds.out_of_memory() end

---See harness/script/watchdog.h. Waiting for I/O counts as progress.
---@param most_ms number
function bounds.watch_for_loops(most_ms) end

function bounds.note_progress() end

---Has the supervisor count the job's time from now.
function bounds.renew_deadline() end

return bounds
