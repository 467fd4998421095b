-- Seeded faults and legal variants: small edits, kept in tests/faults/, that are laid over a
-- reference peer in its own process. The peers know nothing of them.
local host = require("native.host")

---@class Overlay: Reach
---@field name string
---@field role Role
---@field file string under tests/faults/
---@field requirement? string what a fault breaks; a variant breaks nothing
---@field scenario? string|string[] the scenarios to play, as for --scenario
---@field revision? string the only one to play
---@field field_bug? string the case of the list of field bugs that it reproduces
---@field stalls? boolean it is caught by a timeout, so a short one is used
---@field breaks_policy? boolean a legal variant that some profile frowns on
---@field public protected? boolean the server demands tokens, and trusts the run's issuer
---@field apply? fun()

local overlays = {}

---Replaces a function with one that gets the original as its first argument.
---@param owner table
---@param name string
---@param replacement fun(original: function, ...: any): ...
function overlays.wrap(owner, name, replacement)
  local original = assert(owner[name], name)
  owner[name] = function(...)
    return replacement(original, ...)
  end
end

---@param only? string the one file to load
---@return Overlay[]
function overlays.load(only)
  local all = {}
  for _, path in ipairs(host.files("tests/faults/" .. (only and only .. ".lua" or ""))) do
    local file, role = path:match("^tests/faults/((%l+)/.*)%.lua$")
    local is_overlay = role == "client" or role == "server"
    for _, overlay in ipairs(is_overlay and require("tests.faults." .. file:gsub("/", ".")) or {}) do
      overlay.role, overlay.file = role, file
      all[#all + 1] = overlay
    end
  end
  return all
end

---@param name string an overlay's; or its file and its place there, as "server/mrtr#2"
---@param role string
function overlays.apply(name, role)
  local file, place = name:match("^(%S+)#(%d+)$")
  for i, overlay in ipairs(overlays.load(file)) do
    if overlay.role == role and (overlay.name == name or i == math.tointeger(place)) then
      return overlay.apply()
    end
  end
  error(("the reference %s has no overlay named %q"):format(role, name), 0)
end

return overlays
