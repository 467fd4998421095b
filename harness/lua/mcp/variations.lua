-- Legal differences from the plain form of what a peer sends. Each is data: one value at one place of a
-- JSON value, so that many can be sent together, and any part of them again.
local json = require("native.json")
local values = require("harness.lua.core.values")

local variations = {}

---@class Variation
---@field name string the difference in words
---@field kind string what makes it legal, by which a scenario chooses the requirement
---@field path (string|integer)[] an index beyond the end of an array adds an item
---@field value any nil leaves the member out
---@field bases? table<integer, any> what is put at each step of the path that is absent; by default {}
---@field inner? Variation what `under` made it from

---Makes a variation of each value at one place.
---@param kind string
---@param path (string|integer)[]
---@param by_name table<string, any>
---@return Variation[]
function variations.at(kind, path, by_name)
  local all = {}
  for i, name in ipairs(values.keys(by_name)) do
    all[i] = { name = name, kind = kind, path = path, value = by_name[name] }
  end
  return all
end

---For trying the variations of several messages together.
---@param part string names the message
---@param all Variation[]
---@return Variation[]
function variations.under(part, all)
  local moved = {}
  for i, inner in ipairs(all) do
    local name = ("%s in %s"):format(inner.name, part)
    moved[i] = { name = name, kind = inner.kind, path = { part, table.unpack(inner.path) }, inner = inner }
  end
  return moved
end

---@param part string
---@param group Variation[]
---@return Variation[] own those that were put `under` that part, as they were before
function variations.of_part(part, group)
  local own = {}
  for _, variation in ipairs(group) do
    own[#own + 1] = variation.path[1] == part and variation.inner or nil
  end
  return own
end

---@generic T
---@param value T
---@return T
local function copy(value)
  local kind = json.type(value)
  if kind ~= "object" and kind ~= "array" then
    return value
  end
  local twin = kind == "array" and json.array() or {}
  for key, member in pairs(value) do
    twin[key] = copy(member)
  end
  return twin
end

---@param plain table
---@param group Variation[] of which no two are at one place, nor one inside another
---@return table varied a new value
function variations.apply(plain, group)
  local varied, arrays = copy(plain), {}
  for _, variation in ipairs(group) do
    local owner, path = varied, variation.path
    for depth, key in ipairs(path) do
      arrays[owner] = math.type(key) and owner or nil
      if depth == #path then
        owner[key] = copy(variation.value)
      else
        owner[key] = owner[key] or copy(values.get(variation.bases, depth) or {})
        owner = owner[key]
      end
    end
  end
  for array in pairs(arrays) do
    for place, index in ipairs(values.keys(array)) do
      local item = array[index]
      array[index] = nil
      array[place] = item
    end
  end
  return varied
end

---@param tree table the paths of a group, with true at the end of each
---@param path (string|integer)[]
---@return boolean is_claimed false if the group has that place, or one inside or around it
local function claim(tree, path)
  for depth, key in ipairs(path) do
    local below = tree[key]
    if below == true or below and depth == #path then
      return false
    end
    tree[key] = depth == #path or below or {}
    tree = tree[key]
  end
  return true
end

---@param all Variation[]
---@return Variation[][] groups few, each of which can be sent at once; every variation is in one
function variations.together(all)
  local groups, trees = {}, {}
  for _, variation in ipairs(all) do
    local place = 0
    repeat
      place = place + 1
      groups[place], trees[place] = groups[place] or {}, trees[place] or {}
    until claim(trees[place], variation.path)
    table.insert(groups[place], variation)
  end
  return groups
end

---Takes ever smaller runs of variations out of a group, for as long as the rest still fails.
---@param group Variation[] one that failed
---@param fails fun(part: Variation[]): any
---@return Variation[] culprits one, unless it takes several together
function variations.narrow(group, fails)
  local size = #group
  while size > 1 do
    size = (math.min(size, #group) + 1) // 2
    local first = 1
    while first <= #group and #group > size do
      local rest = table.move(group, first + size, #group, first, table.move(group, 1, first - 1, 1, {}))
      if fails(rest) then
        group = rest
      else
        first = first + size
      end
    end
  end
  return group
end

return variations
