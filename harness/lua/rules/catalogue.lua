-- Loads and validates requirements.
local advice = require("harness.lua.rules.advice")
local declaration = require("harness.lua.rules.declaration")
local host = require("native.host")
local json = require("native.json")
local protocol = require("harness.lua.mcp.protocol")
local values = require("harness.lua.core.values")

local demand = declaration.demand

---@class RequirementDeclaration: Applicability, Advice
---@field level "MUST"|"SHOULD"|"POLICY"
---@field summary string
---@field profile? string for a POLICY
---@field chosen_by? string[] the values of --profile that choose it, if not its profile and "all"
---@field by_default? integer the version of the catalogue since which this POLICY needs no --profile,
---as what breaks it breaks real users
---@field warns? boolean breaking this POLICY is only a warning
---@field statements? string[] a key without a revision is of the newest one bound, up to 2026-07-28.
---One that begins with "*/" is of both 2026-07-28 and 2025-11-25
---@field methods? string[] its rules see only the messages that have or answer one of these
---@field members? string[] ... and those whose params or result has one of these
---@field parts? string[] what on_part is shown: the names of shapes, or of members
---@field within? string[] ... where they are in the params or the result of these shapes
---@field settings? table<string, number> thresholds that --set can change, with their defaults
---@field page? string where to link if no statement is cited
---@field reading? string how an unclear passage is understood
---@field provoked? boolean it takes the scenarios that name it to try its rules in full
---@field subject_only? boolean scripts break it as a matter of course, so their traffic is not held to it
---@field trigger? string what exercises a rule that ordinary traffic does not
---@field partial? string what its statements also demand, and no requirement checks
---@field unchecked? string why there is no check yet
---@field unobservable? string why there can be none
---@field on_message? fun(check: Check, message: Message)
---@field on_request? fun(check: Check, request: Message)
---@field on_notification? fun(check: Check, notification: Message)
---@field on_response? fun(check: Check, response: Message)
---@field on_result? fun(check: Check, response: Message)
---@field on_error? fun(check: Check, response: Message)
---@field on_part? fun(check: Check, part: table, message: Message)
---@field on_peer_message? fun(check: Check, message: Message)
---@field on_http_request? fun(check: Check, head: Side, channel: Channel)
---@field on_http_response? fun(check: Check, head: Side, opening: Message)
---@field on_http_exchange? fun(check: Check, channel: Channel)
---@field on_flawed? fun(check: Check, outcome: FlawedOutcome)
---@field on_unanswered? fun(check: Check, request: Message, why: "ended"|"timeout")

---@class Requirement: Advice
---@field id string
---@field level string
---@field summary string
---@field profile? string
---@field chosen_by? string[]
---@field by_default? integer
---@field warns? boolean
---@field roles SubjectRole[]
---@field revisions string[]
---@field transports string[]
---@field needs string[]
---@field statements string[]
---@field links table<string, string> by revision
---@field status "checked"|"unchecked"|"unobservable"
---@field reason? string
---@field reading? string
---@field partial? string
---@field trigger? string
---@field added integer
---@field provoked? boolean
---@field subject_only? boolean
---@field file? string the user's file that declares it
---@field methods? string[]
---@field members? string[]
---@field parts? string[]
---@field within? string[]
---@field settings? table<string, number>
---@field rules table<string, function>

local HOOKS = {
  "on_message",
  "on_request",
  "on_notification",
  "on_response",
  "on_result",
  "on_error",
  "on_part",
  "on_peer_message",
  "on_http_request",
  "on_http_response",
  "on_http_exchange",
  "on_flawed",
  "on_unanswered",
}

local FIELDS = values.merge(advice.FIELDS, {
  level = "string",
  summary = "string",
  profile = "string",
  chosen_by = "table",
  by_default = "number",
  warns = "boolean",
  statements = "table",
  methods = "table",
  members = "table",
  parts = "table",
  within = "table",
  settings = "table",
  page = "string",
  reading = "string",
  partial = "string",
  trigger = "string",
  provoked = "boolean",
  subject_only = "boolean",
  unchecked = "string",
  unobservable = "string",
})
for _, hook in ipairs(HOOKS) do
  FIELDS[hook] = "function"
end

-- Extensions have no page in the specification.
local PROPOSALS = { ["sep-2663"] = "seps/2663-tasks-extension" }

local catalogue = {}

---@param place string "revision/page#section", with or without a statement's number
---@return string
local function link_to(place)
  local page, section = place:match("^([^#]*)#?([^/]*)")
  local anchor = (section == "" or section == "top") and "" or "#" .. section:gsub("^_", "")
  return "https://modelcontextprotocol.io/"
    .. (PROPOSALS[page] or ("specification/" .. page:gsub("/index$", "")))
    .. anchor
end

---@param requirement Requirement
---@param place string with or without its revision
---@return string place
---@return string revision
local function qualify(requirement, place)
  local revision = place:match("^%d%d%d%d%-[^/]*")
  local bound = requirement.revisions
  local undated = values.filter(bound, function(name)
    return protocol.is_between(name, nil, protocol.MODERN)
  end)[1] or bound[#bound]
  return (revision or place:find("^sep%-")) and place or undated .. "/" .. place, revision or undated
end

---@param requirement Requirement
---@param fields RequirementDeclaration
local function add_sources(requirement, fields)
  local links = requirement.links
  for _, given in ipairs(fields.statements or {}) do
    local rest = given:match("^%*(/.*)")
    for _, place in ipairs(rest and { protocol.MODERN .. rest, protocol.LEGACY .. rest } or { given }) do
      local key, revision = qualify(requirement, place)
      table.insert(requirement.statements, key)
      links[revision] = links[revision] or link_to(key)
    end
  end
  local page = fields.page
  for _, revision in ipairs(requirement.revisions) do
    local cited = links[protocol.is_modern(revision) and protocol.MODERN or protocol.LEGACY]
    links[revision] = links[revision]
      or page and link_to((page:find("^sep%-") or page:find("^%d")) and page or revision .. "/" .. page)
      or cited and (cited:gsub("%d+%-%d+%-%d+", revision, 1))
      or nil
  end
end

---@param id string
---@param fields RequirementDeclaration
---@param file? string
---@return Requirement
local function new_requirement(id, fields, file)
  declaration.check_fields(fields, FIELDS)
  demand(values.has({ "MUST", "SHOULD", "POLICY" }, fields.level), "level is MUST, SHOULD or POLICY")
  demand(
    (fields.level == "POLICY") == (fields.profile ~= nil),
    "a POLICY has a profile, and no other level has"
  )
  demand(fields.summary and fields.role, "a requirement needs a summary and a role")
  demand(not fields.parts == not fields.on_part, "parts and on_part go together")
  advice.check(fields)
  ---@type Requirement
  local requirement = {
    id = id,
    level = fields.level,
    summary = fields.summary,
    harm = fields.harm,
    matters = fields.matters,
    mend = fields.mend,
    profile = fields.profile,
    chosen_by = fields.chosen_by,
    by_default = fields.profile and fields.by_default,
    warns = fields.profile and fields.warns,
    roles = declaration.roles(fields),
    revisions = declaration.revisions(fields),
    transports = declaration.transports(fields),
    needs = json.array(fields.needs),
    statements = json.array(),
    links = {},
    status = fields.unchecked and "unchecked" or fields.unobservable and "unobservable" or "checked",
    reason = fields.unchecked or fields.unobservable,
    reading = fields.reading,
    partial = fields.partial,
    trigger = fields.trigger,
    provoked = fields.provoked,
    subject_only = fields.subject_only,
    added = fields.added or declaration.FIRST_RELEASE,
    file = file,
    methods = fields.methods,
    members = fields.members,
    parts = fields.parts,
    within = fields.within,
    settings = fields.settings,
    rules = {},
  }
  for _, hook in ipairs(HOOKS) do
    requirement.rules[hook] = fields[hook]
  end
  add_sources(requirement, fields)
  return requirement
end

---@param requirements Requirement[] gets what is declared
---@param file? string the user's file
---@return fun(id: string): fun(fields: RequirementDeclaration) requirement the word that files use
function catalogue.declarer(requirements, file)
  local declared = {}
  for _, other in ipairs(requirements) do
    declared[other.id] = true
  end
  return function(id)
    if type(id) ~= "string" or not id:find("^[%l%d-]+:[%l%d-]+:[%l%d:-]+$") then
      demand(false, "a requirement ID is area:topic:behaviour in lower case, not %s", values.show(id))
    end
    demand(not declared[id], "%s is already declared", id)
    declared[id] = true
    return function(fields)
      requirements[#requirements + 1] = new_requirement(id, fields, file)
    end
  end
end

---@param version integer
---@param pinned? integer the version that --catalogue names
---@return boolean whether what that version added may be asked
function catalogue.has_version(version, pinned)
  return version <= (pinned or version)
end

---@param requirement Requirement
---@param pinned? integer a version of the catalogue
---@return boolean whether it is a POLICY that is judged without its profile
function catalogue.is_default(requirement, pinned)
  return requirement.by_default ~= nil and catalogue.has_version(requirement.by_default, pinned)
end

---@type Requirement[]?
local loaded

---@type table<string, SharedAdvice>
local shared_advice = {}

---@return Requirement[] requirements loaded once for each Lua state
function catalogue.built_in()
  if not loaded then
    local requirements = {}
    local words = { requirement = catalogue.declarer(requirements), advice = advice.declarer(shared_advice) }
    for _, path in ipairs(host.files("requirements/")) do
      if not path:find("^requirements/lib/") and not path:find("^requirements/advice/") then
        declaration.run_file(path, true, words)
      end
    end
    loaded = requirements
  end
  return loaded
end

---Only descriptions need the advice, so the workers that play scenarios never load most of it.
---@return Requirement[] requirements the built-in ones, each with its advice
function catalogue.advised()
  local requirements = catalogue.built_in()
  local shared = values.merge(shared_advice)
  for _, path in ipairs(host.files("requirements/advice/")) do
    declaration.run_file(path, true, { advice = advice.declarer(shared) })
  end
  for _, requirement in ipairs(requirements) do
    advice.complete(requirement, shared)
  end
  return requirements
end

return catalogue
