-- A task that shows whether its requestor keeps to the polling interval.
local pace = {}

---The interval starts short and then grows, so that one which was read only once is noticed too.
---@type TaskStep[]
pace.STEPS = {
  { status = "working" },
  { status = "working" },
  { status = "working", interval = 250 },
  { status = "completed" },
}

return pace
