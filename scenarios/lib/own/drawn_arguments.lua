-- Sets of arguments for a tool that only reads: legal by its schema, small, and the same in every run.
local Choices = require("scenarios.lib.explore.choices")
local arguments = require("scenarios.lib.arguments")
local json = require("native.json")
local values = require("harness.lua.core.values")

local DRAWS = 3

---A large number could be a size or a duration, and a text could be an address. So the values are those that
---the schema suggests, and what varies is which members and alternatives are there.
---@param below fun(count: integer): integer
---@return ArgumentChooser
local function chooser_of(below)
  return {
    below = below,
    candidates = function(schema)
      local offered = values.array(schema.enum or schema.examples)
      if offered[1] then
        return { offered[below(#offered) + 1] }
      end
      local is_number = schema.type == "number" or schema.type == "integer"
      return { is_number and 1 or schema.type == "boolean" and below(2) == 1 or nil }
    end,
  }
end

---@param tool table
---@param revision string
---@return table[] sets the fewest, the most, and some between; each once
---@return string? why_not if there is none
return function(tool, revision)
  local choices = Choices.new(tool.name)
  choices:begin_step()
  local choosers = {
    false,
    chooser_of(function(count)
      return math.min(count - 1, 1)
    end),
  }
  for _ = 1, DRAWS do
    choosers[#choosers + 1] = chooser_of(function(count)
      return choices:below(count)
    end)
  end
  local sets, seen, problem = {}, {}, nil
  for _, chooser in ipairs(choosers) do
    local made, why_not = arguments.fitting(tool.inputSchema, revision, chooser or nil)
    problem = problem or why_not
    if made and not seen[json.encode(made)] then
      sets[#sets + 1], seen[json.encode(made)] = made, true
    end
  end
  return sets, problem
end
