-- Whether real hosts and model APIs take a server's tools as they are. Which host has which limit is in
-- requirements/lib/hosts/limits.lua.
local findings = require("requirements.lib.hosts.findings")
local measures = require("requirements.lib.hosts.measures")

---Those by which a tool still works, and the model is only told less or otherwise.
---@type table<string, true>
local is_mild = {}

---@class HostRequirement
---@field warns? boolean
---@field is_total? boolean
---@field methods? string[]
---@field needs? string[]
---@field trigger? string
---@field settings? table<string, number>
---@field reading? string

---@param id string
---@param expected string what is asked for, as the end of a sentence
---@param more? HostRequirement
local function hosts_take(id, expected, more)
  more = more or {}
  is_mild[id] = more.warns or nil
  requirement("hosts:" .. id)({
    level = "POLICY",
    profile = "hosts",
    chosen_by = findings.profiles_of(id),
    warns = more.warns,
    added = 3,
    role = "server",
    needs = more.needs or { "tools" },
    page = "server/tools#tool",
    methods = more.methods or { "tools/list" },
    settings = more.settings,
    summary = "Hosts need " .. expected .. ".",
    reading = more.reading,
    trigger = more.trigger or "a server that lists a tool",
    on_result = findings.rule(id, expected, is_mild, more.is_total),
  })
end

hosts_take("name:characters", "a tool's name to have only characters that they allow")
hosts_take("name:length", "a tool's name to be short enough, with the prefix that they add", {
  settings = measures.SETTINGS,
  reading = "The prefix holds the name that the user gives the server, whose length is a setting.",
})
hosts_take("name:unchanged", "a tool's name to have no character that they would replace", { warns = true })
hosts_take("tools:count", "no more tools than fit in one request", {
  is_total = true,
  reading = "All pages count. The user's other servers take their share of the same limit.",
})
hosts_take("description:length", "a tool's description to be short enough not to be cut")
hosts_take("description:not-empty", "a tool's description, if it has one, not to be empty")
hosts_take("instructions:length", "a server's instructions to be short enough not to be cut", {
  methods = { "initialize", "server/discover" },
  needs = {},
  trigger = "initialize or server/discover",
})

hosts_take("schema:plain-root", "an inputSchema with no combinator or condition at its root")
hosts_take("schema:root-properties", "an inputSchema with properties at its root")
hosts_take("schema:property-names", "the top-level properties of an inputSchema to have plain, short names")
hosts_take("schema:dialect", "an inputSchema that is valid in the dialect that they read it in")
hosts_take("schema:array-items", "every array in an inputSchema to have items")
hosts_take("schema:no-booleans", "no true or false in place of a schema, but for additionalProperties")
hosts_take("schema:required-declared", "every required name to be among the properties")
hosts_take("schema:references", "an inputSchema with only references that they can follow")
hosts_take("schema:depth", "an inputSchema that is not nested too deeply")
hosts_take("schema:size", "an inputSchema that is small enough to reach the model whole")
hosts_take("schema:keywords-kept", "an inputSchema with no keyword that they keep from the model", {
  reading = "The keyword may stay, for validation. The model learns of it only from the description.",
  warns = true,
})

hosts_take("strict:keywords", "an inputSchema with only the keywords and formats of strict mode")
hosts_take("strict:closed-objects", "every object to have additionalProperties: false, in strict mode")
hosts_take("strict:all-required", "every property to be required, in strict mode")
hosts_take(
  "strict:totals",
  "few optional and union-typed parameters in all, in strict mode",
  { is_total = true }
)

hosts_take("result:size", "a tool's result to be small enough to be given to the model directly", {
  warns = true,
  methods = { "tools/call" },
  trigger = "a call of a tool, as by --call",
  reading = "Only text blocks are counted. Limits in tokens are not judged.",
})
