-- Whether a requestor kept to the polling interval.
local pace = {}

local TOLERANCE = 0.8

---The interval starts short and then grows, so that one which was read only once is noticed too.
---@type TaskStep[]
pace.STEPS = {
  { status = "working" },
  { status = "working" },
  { status = "working", interval = 250 },
  { status = "completed" },
}

---A client may time its interval from when it sent a poll, which the harness sees only later. So each
---gap is measured from the answer before that one, and a busy machine can only lengthen it.
---@param check Check
---@param task ScriptedTask
function pace.check(check, task)
  for i = 3, #task.polls do
    local asked, gap = task.polls[i - 1].interval, task.polls[i].at - task.polls[i - 2].at
    if asked == pace.STEPS[3].interval then
      check:that(
        gap >= asked * TOLERANCE,
        ("the next poll after %d ms"):format(asked),
        ("it came within %.0f ms"):format(gap)
      )
    end
  end
end

return pace
