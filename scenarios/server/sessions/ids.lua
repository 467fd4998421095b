local sessions = require("scenarios.lib.sessions")

local SESSIONS, FEWEST_VARYING = 5, 10

---@param ids string[]
---@return integer places in which they are not all the same
local function varying_places(ids)
  local count = 0
  for place = 1, #ids[1] do
    local others = values.filter(ids, function(id)
      return id:byte(place) ~= ids[1]:byte(place)
    end)
    count = count + (others[1] and 1 or 0)
  end
  return count
end

return scenario {
  title = "Several clients begin sessions, one after the other",
  since = "2025-03-26",
  through = "2025-11-25",
  transport = "http",
  checks = { "session:id:unguessable", "stream:resume:names-last-event" },
  run = function(t)
    local ids, distinct = {}, {}
    for i = 1, SESSIONS do
      local client = sessions.client(t)
      ids[i], distinct[client.session_id] = client.session_id, true
    end

    t:check("session:id:unguessable")
      :value(#values.keys(distinct) == SESSIONS, "a new id for each session", "the ids", ids)
      :value(varying_places(ids) >= FEWEST_VARYING, "ids that are mostly random", "the ids", ids)
  end,
}
