-- The reference client as a program with no driver: it lists everything, uses each tool, prompt and
-- resource, answers input requests but visits no URL, authorizes when challenged, and stops at the first error. Told to
-- watch, it keeps its lists fresh instead, and never exits.
local Application = require("peers.reference.application")
local Flow = require("peers.oauth.flow")
local coroutines = require("harness.lua.core.coroutines")
local input = require("peers.reference.layers.input")
local inputs = require("harness.lua.mcp.inputs")
local json = require("native.json")
local layers = require("peers.reference.layers")
local listings = require("harness.lua.mcp.listings")
local mutations = require("peers.reference.mutations")
local recovery = require("peers.reference.layers.recovery")
local tasks = require("harness.lua.mcp.tasks")
local values = require("harness.lua.core.values")

local USES = { tools = "tools/call", prompts = "prompts/get", resources = "resources/read" }

local SETTINGS = {
  mode = "auto",
  capabilities = values.merge(tasks.DECLARING, {
    elicitation = { form = {}, url = {} },
    sampling = { tools = {} },
    roots = {},
    tasks = {},
  }),
  answers = inputs.ANSWERS,
  apply_defaults = true,
}

local CREDENTIALS = {
  grant = "authorization_code",
  redirect_uri = Flow.REDIRECT_URI,
  client_metadata_url = Flow.CLIENT_METADATA_URL,
}

---@param schema any
---@return any value that the schema suggests
local function argument_for(schema)
  local suggested, members = values.get(schema, "default"), {}
  for _, name in ipairs(values.array(values.get(schema, "required"))) do
    members[name] = argument_for(values.get(schema, "properties", name))
  end
  return suggested == nil and members or suggested
end

---@param report table as a driver would give it
---@return table result
local function demand(report)
  return report.result or error(json.encode(report.error), 0)
end

---@param application Application
local function work(application)
  local declared = demand(layers.around("connect", application, function()
    return application:connect()
  end)()).capabilities or { tools = {} }
  local id, uses = 0, {}
  local function request(method, params)
    id = id + 1
    return demand(application:request({ id = id, method = method, params = params, task = true }))
  end
  for _, listing in ipairs(listings.ALL) do
    ---@type table|false|nil
    local page = values.get(declared, listing.capability) and request(listing.method, {})
    local seen = {}
    while page do
      for _, entry in ipairs(USES[listing.member] and values.array(page[listing.member]) or {}) do
        local arguments = entry.inputSchema and argument_for(entry.inputSchema)
        table.insert(
          uses,
          { USES[listing.member], { [listing.key] = entry[listing.key], arguments = arguments } }
        )
      end
      local cursor = not seen[page.nextCursor] and page.nextCursor
      page, seen[cursor or false] = cursor and request(listing.method, { cursor = cursor }), true
    end
  end
  for _, use in ipairs(uses) do
    local result = request(use[1], use[2])
    assert(result.content or use[1] ~= "tools/call", "a result has no content")
  end
end

---@param config string the path of an mcpServers file
---@param manner? "work"|"watch"
return function(config, manner)
  mutations.wrap(input, "answer", function(original, application, request)
    local result, failure = original(application, request)
    return result and values.get(request, "params", "url") and { action = "decline" } or result, failure
  end)
  local file <close> = assert(io.open(config))
  local server = assert(json.decode(file:read("a"))).mcpServers.mcpspar
  local address = {
    url = server.url,
    argv = server.command and { server.command },
    credentials = server.url and CREDENTIALS,
  }
  local application = Application.new(values.merge(SETTINGS, address), function() end)
  if manner == "watch" then
    demand(recovery.commands.watch(application))
    coroutines.wait(function() end)
  end
  local ok, failure = pcall(work, application)
  layers.around("close", application, function()
    application.client:close()
  end)()
  if not ok then
    error(failure, 0)
  end
end
