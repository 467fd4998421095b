-- What the scripted server lists for a program that picks its own tools, prompts and resources. The
-- fixtures are left out, since many of them fail or ask for input. In their place are a plain one of each
-- kind, whatever the scenario has made, and the names that the program uses without being offered them.
local builders = require("peers.server.builders")
local features = require("peers.server.features")
local json = require("native.json")
local listings = require("harness.lua.mcp.listings")
local protocol = require("harness.lua.mcp.protocol")
local values = require("harness.lua.core.values")

local offers = {}

---By the method that uses one. With spares, a program that calls each tool makes several calls in one run.
offers.KINDS = {
  ["tools/call"] = {
    kind = "tools",
    plain = "test_simple_text",
    spares = { "test_simple_text_2", "test_simple_text_3", "test_simple_text_4" },
  },
  ["prompts/get"] = { kind = "prompts", plain = "test_simple_prompt" },
  ["resources/read"] = { kind = "resources", plain = "test://static-text" },
}

---A plain tool requires these of a program that will give them, so that there are some to lose on the way.
offers.ARGUMENTS = { topic = "birds" }

---For each listing, the method that uses its entries.
offers.USED_BY =
  { ["tools/list"] = "tools/call", ["prompts/list"] = "prompts/get", ["resources/list"] = "resources/read" }

---@param request { method: string?, params: table }
---@return any name of the tool, prompt or resource
function offers.name_in(request)
  return values.get(request.params, protocol.NAMED_BY[request.method])
end

---@param server Server
---@param method string
---@param name any
---@return boolean whether the scenario has made or changed that one
local function is_scripted(server, method, name)
  local kind = offers.KINDS[method].kind
  local fixture = server[kind][name or false]
  return fixture ~= nil and fixture ~= features.fixtures[kind][name] and name ~= offers.KINDS[method].plain
end

---@param wish Wish
---@return boolean whether not just any request of its method will do
function offers.is_particular(wish)
  local kind = offers.KINDS[wish.method]
  return kind ~= nil and (wish.is_exact or offers.name_in(wish) ~= kind.plain)
end

---Leaves a program that makes its arguments from the schema no choice but these.
---@param schema? table
---@param value any
---@return table
local function pinned(schema, value)
  if not values.is_object(value) then
    return values.merge(schema, { const = value, default = value, enum = { value }, examples = { value } })
  end
  local properties = values.merge(values.get(schema, "properties"))
  for name, member in pairs(value) do
    properties[name] = pinned(properties[name] or { type = json.type(member) }, member)
  end
  return values.merge(schema, { properties = properties, required = values.keys(value) })
end

---The name by which the scenario knows what the program is using.
---@param run HostRun
---@param call ServerCall
---@return string
function offers.meant_by(run, call)
  local name, wish = offers.name_in(call), run.wish
  if wish and wish.method == call.method and offers.is_particular(wish) then
    -- Where the arguments are the point, the name is not.
    local stands_in = wish.params.arguments
      and next(wish.params.arguments)
      and values.has(run.conduct.names[call.method], name)
    if stands_in or name == offers.name_in(wish) then
      return offers.name_in(wish)
    end
  end
  return is_scripted(call.server, call.method, name) and name or offers.KINDS[call.method].plain
end

---@param run HostRun
---@param call ServerCall its message stays as it was sent
function offers.rename(run, call)
  if call.message and offers.KINDS[call.method] then
    call.params = values.merge(call.params, { [protocol.NAMED_BY[call.method]] = offers.meant_by(run, call) })
  end
end

---@param run HostRun
---@param listing Listing
---@param name string
---@return table entry
local function entry_for(run, listing, name)
  local method, wish = offers.USED_BY[listing.method], run.wish
  local kind, use =
    offers.KINDS[method].kind, { server = run.server, method = method, params = { [listing.key] = name } }
  local meant = offers.meant_by(run, use --[[@as ServerCall]])
  local fixture = run.server[kind][meant] or features.fixtures[kind][offers.KINDS[method].plain]
  local entry = values.merge({ name = name }, fixture.listed, { [listing.key] = name })
  if wish and entry.inputSchema and offers.is_particular(wish) and meant == wish.params.name then
    entry.inputSchema = pinned(entry.inputSchema, wish.params.arguments or {})
  elseif run.conduct.fills and entry.inputSchema and not entry.inputSchema.properties then
    entry.inputSchema = pinned(entry.inputSchema, offers.ARGUMENTS)
  end
  return entry
end

---@param run HostRun
---@param call ServerCall
---@param entries table[] those that the server would list
---@return table[]
local function adapted(run, call, entries)
  local listing, method, wish = listings.BY_METHOD[call.method], offers.USED_BY[call.method], run.wish
  local kind, kept, seen = offers.KINDS[method], json.array(), {}
  local function add(names)
    for _, name in ipairs(call.params.cursor == nil and names or {}) do
      kept[#kept + 1], seen[name] = not seen[name] and entry_for(run, listing, name) or nil, true
    end
  end
  add({ wish and wish.method == method and offers.name_in(wish) or kind.plain })
  for _, entry in ipairs(entries) do
    local name = values.get(entry, listing.key)
    local is_fixture = features.fixtures[kind.kind][name] and not is_scripted(call.server, method, name)
    kept[#kept + 1] = not is_fixture and not seen[name] and entry or nil
    seen[name or false] = seen[name] or not is_fixture
  end
  add(run.conduct.names[method])
  add(kind.spares)
  return kept
end

---Has the call's answer, if it is a listing, adapted to the program, whoever gives it.
---@param run HostRun
---@param call ServerCall
function offers.adapt(run, call)
  local member, respond =
    offers.USED_BY[call.method] and listings.BY_METHOD[call.method].member, call.response
  ---@diagnostic disable-next-line: duplicate-set-field
  call.response = function(_, result)
    local entries = member and result[member]
    return respond(
      call,
      entries and values.merge(result, { [member] = adapted(run, call, entries) }) or result
    )
  end
end

---Answers a request that the scenario did not ask for, in the way least likely to stop the program.
---@param call ServerCall
function offers.answer_plainly(call)
  local kind, name = offers.KINDS[call.method], offers.name_in(call)
  local fixture = kind and call.server[kind.kind][name or false]
  call.deliberate = true
  if kind and not values.get(fixture, "listed", "outputSchema") then
    -- It goes through the server's admission all the same, which knows of eras and sessions.
    local plain = kind.kind == "tools" and builders.tool(builders.always(builders.tool_result("plain text")))
      or features.fixtures[kind.kind][kind.plain]
    call.params = { [protocol.NAMED_BY[call.method]] = kind.plain }
    call.server = setmetatable({ [kind.kind] = { [kind.plain] = plain } }, { __index = call.server })
  end
  call:default()
end

return offers
