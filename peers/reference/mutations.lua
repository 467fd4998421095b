-- Seeded faults and legal variants: small edits, kept in peers/reference/faults/, that are laid over a
-- reference peer in its own process. The peers know nothing of them.
local host = require("native.host")

---@class Mutation: Applicability
---@field name string
---@field role? SubjectRole this and the next are set as it is loaded
---@field file? string under peers/reference/faults/
---@field requirement? string what a fault breaks; a variant breaks nothing
---@field scenario? string|string[] the scenarios to play, as for --scenario
---@field calls? string[] as for --call
---@field revision? string the only one to play
---@field field_bug? string the case of the list of field bugs that it reproduces
---@field stalls? boolean it is caught by a timeout, so a short one is used
---@field breaks_policy? boolean a legal variant that some profile frowns on
---@field profiles? string[] to judge it by, if not "all". Such a variant stands in for the plain peer, which
---does not meet them
---@field public protected? boolean the server demands tokens, and trusts the run's issuer
---@field replicas? integer how many of the server are started
---@field upstream? "http"|"stdio" of a gateway, if not on HTTP
---@field settings? table<string, number> as for --set
---@field partners? string[] it is tried in a matrix, with the other side in each of these variants, or "" as it is
---@field apply? fun()

local mutations = {}

---Replaces a function with one that gets the original as its first argument.
---@param owner table
---@param name string
---@param replacement fun(original: function, ...: any): ...
function mutations.wrap(owner, name, replacement)
  local original = assert(owner[name], name)
  owner[name] = function(...)
    return replacement(original, ...)
  end
end

---@param only? string the one file to load
---@return Mutation[]
function mutations.load(only)
  local all = {}
  for _, path in ipairs(host.files("peers/reference/faults/" .. (only and only .. ".lua" or ""))) do
    local file, role = path:match("^peers/reference/faults/((%l+)/.*)%.lua$")
    local is_mutation = role == "client" or role == "server" or role == "gateway"
    for _, mutation in ipairs(is_mutation and require("peers.reference.faults." .. file:gsub("/", ".")) or {}) do
      mutation.role, mutation.file = role, file
      all[#all + 1] = mutation
    end
  end
  return all
end

---@param name string a mutation's; or its file and its place there, as "server/mrtr#2". After that,
---" under:GATE" confines it to a circumstance, and " while PATH" makes it depend on that file's being there
---@param role string
---@param confine? fun(apply: fun(), role: string, gate: string)
function mutations.apply(name, role, confine)
  local file, place, rest = name:match("^(%S+)#(%d+)(.*)")
  local flag = (rest or ""):match(" while (.*)")
  local gate = (rest or name):match(" under:(%S+)")
  if flag and not os.rename(flag, flag) then
    return
  end
  for i, mutation in ipairs(mutations.load(file)) do
    if
      mutation.role == role and (mutation.name == name:gsub(" under:.*", "") or i == math.tointeger(place))
    then
      if gate then
        return assert(confine)(mutation.apply, role, gate)
      end
      return mutation.apply()
    end
  end
  error(("the reference %s has no fault or variant named %q"):format(role, name), 0)
end

return mutations
