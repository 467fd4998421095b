-- Lets a worker keep its Lua state, with the catalogue loaded, between jobs that load the user's files. Each job
-- loads them anew, so what they remember in one scenario cannot decide a verdict in another.
local catalogue = require("harness.lua.rules.catalogue")
local host = require("native.host")
local values = require("harness.lua.core.values")

---@param module table
---@param copy table
---@return boolean
local function is_unchanged(module, copy)
  for key, member in next, module do
    if copy[key] ~= member then
      return false
    end
    copy[key] = nil
  end
  return next(copy) == nil
end

---Is called before the user's files are loaded.
---@return fun(): boolean undo unloads them, and says whether the state is then as it was
return function()
  local requirements, loaded, copies = catalogue.built_in(), values.merge(package.loaded), {}
  local count = #requirements
  for _, module in pairs(loaded) do
    copies[module] = type(module) == "table" and values.merge(module) or nil
  end
  return function()
    table.move({}, 1, #requirements - count, count + 1, requirements)
    for name in pairs(package.loaded) do
      if not loaded[name] and not host.files(name:gsub("%.", "/") .. ".lua")[1] then
        package.loaded[name] = nil
      end
    end
    for module, copy in pairs(copies) do
      if not is_unchanged(module, copy) then
        return false
      end
    end
    return true
  end
end
