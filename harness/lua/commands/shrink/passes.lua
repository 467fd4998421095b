-- Looks for a smaller list of choices that still makes a conversation fail.
local json = require("native.json")

-- Each try starts the subject again.
local MOST_TRIES = 150
local MOST_REPEATS, LAST_STEPS = 200, 5

---@class Search
---@field best Replayed
---@field replay fun(choices: ChoiceList): Replayed? gives nothing unless it fails in the same way
---@field tried table<string, true>
---@field tries integer

---A run of equal steps counts as one, since it is written as a loop.
---@param choices ChoiceList
---@return integer[] size to be compared item by item
local function size_of(choices)
  local runs, draws, sum, previous = 0, 0, 0, nil
  for _, step in ipairs(choices) do
    local text = table.concat(step, " ")
    runs, draws, previous = runs + (text ~= previous and 1 or 0), draws + #step, text
    for _, choice in ipairs(step) do
      sum = sum + choice
    end
  end
  return { runs, #choices, sum, draws }
end

---@param a ChoiceList
---@param b ChoiceList
---@return boolean
local function is_smaller(a, b)
  local other = size_of(b)
  for i, measure in ipairs(size_of(a)) do
    if measure ~= other[i] then
      return measure < other[i]
    end
  end
  return false
end

---A step that runs out of choices takes zeros, so those at its end make no difference.
---@param choices ChoiceList
---@return string
local function key_of(choices)
  local steps = {}
  for i, step in ipairs(choices) do
    local last = #step
    while step[last] == 0 do
      last = last - 1
    end
    steps[i] = table.concat(step, " ", 1, last)
  end
  return table.concat(steps, ";")
end

---@param search Search
---@param choices ChoiceList
---@return boolean is_better
local function try(search, choices)
  local key = key_of(choices)
  if search.tried[key] or search.tries == MOST_TRIES then
    return false
  end
  search.tried[key], search.tries = true, search.tries + 1
  local replayed = search.replay(choices)
  local is_better = replayed ~= nil and is_smaller(replayed.choices, search.best.choices)
  if is_better then
    ---@cast replayed -nil
    search.best, search.tried[key_of(replayed.choices)] = replayed, true
  end
  return is_better
end

---@param search Search
---@param first integer
---@param last integer
---@param step? integer[] to put in their place
---@param copies? integer of that
---@return boolean is_better
local function replace(search, first, last, step, copies)
  local old = search.best.choices
  local new = table.move(old, 1, first - 1, 1, json.array())
  for _ = 1, step and (copies or 1) or 0 do
    new[#new + 1] = step
  end
  return try(search, table.move(old, last + 1, #old, #new + 1, new))
end

---The first step opens the conversation, and stays.
---@param search Search
local function delete_steps(search)
  replace(search, 2, #search.best.choices)
  local length = #search.best.choices - 2
  while length > 0 do
    local first = 2
    while first <= #search.best.choices do
      first = replace(search, first, first + length - 1) and first or first + length
    end
    length = length > 1 and math.min((length + 1) // 2, #search.best.choices) or 0
  end
end

---For a fault that only counts, one step over and over will do. A conversation ends at its failure.
---@param search Search
local function repeat_one_step(search)
  local choices = search.best.choices
  local steps = { json.array(), choices[#choices] }
  -- The last steps may only have waited for what an earlier one began.
  for place = #choices, math.max(#choices - LAST_STEPS + 1, 2), -1 do
    steps[#steps + 1] = json.array({ 0, table.unpack(choices[place], 2) })
  end
  for _, step in ipairs(size_of(choices)[1] > LAST_STEPS and steps or {}) do
    if replace(search, 2, #choices, step, MOST_REPEATS) then
      return
    end
  end
end

---@param choices ChoiceList
---@param place integer
---@return boolean whether the step there is the same as the one before it
local function is_repeat(choices, place)
  return place > 2 and choices[place] ~= nil and key_of({ choices[place] }) == key_of({ choices[place - 1] })
end

---Equal steps that follow this one change with it.
---@param search Search
---@param place integer
---@param edit fun(step: integer[])
---@return boolean is_better
local function edit_step(search, place, edit)
  local choices, last = search.best.choices, place
  while is_repeat(choices, last + 1) do
    last = last + 1
  end
  local step = table.move(choices[place], 1, #choices[place], 1, json.array())
  edit(step)
  return replace(search, place, last, step, last - place + 1)
end

---@param search Search
---@param place integer
---@param position integer
---@return integer? choice
local function choice_at(search, place, position)
  return (search.best.choices[place] or {})[position]
end

---@param search Search
---@param place integer
---@param position integer
local function lower_choice(search, place, position)
  local function set(choice)
    return choice < (choice_at(search, place, position) or 0)
      and edit_step(search, place, function(step)
        step[position] = choice
      end)
  end
  if not set(0) then
    set(1)
  end
  repeat
    local choice = choice_at(search, place, position) or 0
  until choice < 3 or not (set(choice // 2) or set(choice - 1))
end

---@param search Search
local function simplify_steps(search)
  for place = #search.best.choices, 1, -1 do
    local position = 1
    -- First all that is left of the step at once, since most of it seldom matters.
    while choice_at(search, place, position) and not is_repeat(search.best.choices, place) do
      edit_step(search, place, function(step)
        table.move({}, position, #step, position, step)
      end)
      if position > 1 or place == 1 then
        lower_choice(search, place, position)
      end
      position = position + 1
    end
  end
end

---@param failing Replayed
---@param replay fun(choices: ChoiceList): Replayed?
---@return Replayed smallest
return function(failing, replay)
  local search = { best = failing, replay = replay, tried = { [key_of(failing.choices)] = true }, tries = 0 }
  repeat
    local before = search.best
    if not replace(search, 2, #search.best.choices - 1) then
      repeat_one_step(search)
    end
    delete_steps(search)
    simplify_steps(search)
  until search.best == before
  return search.best
end
