-- A scenario's further steps cost requests and show the same at each revision of an era, so they are played
-- once: at the newest, outside a replay, and where no program has to be started again for each.
local further = {}

---@param t Context
---@return boolean whether this revision stands for its era, or the run asks for each in full
function further.is_in_full(t)
  local job = t.job
  return t:is_newest_of_era() or job.is_in_full or job.circumstances == "each" or job.circumstances == "all"
end

---@param t Context
---@return boolean
function further.is_due(t)
  return t:catalogue_has(3) and not (t.served or t.circumstances) and further.is_in_full(t)
end

---@generic T
---@param t Context
---@param cases T[]
---@return T[] cases or none
function further.cases(t, cases)
  return further.is_due(t) and cases or {}
end

return further
