local builders = require("peers.server.builders")
local automated = require("scenarios.lib.automated")
local mirroring = require("harness.lua.mcp.mirroring")
local work = require("scenarios.lib.work")

local property = mirroring.property
local SCHEMA = {
  type = "object",
  properties = {
    region = property("string", "Region"),
    count = property("integer", "Count"),
    urgent = property("boolean", "x.Urgent_1"),
    method = property("string", "Method"),
    place = { type = "object", properties = { zone = property("string", "Zone") } },
    query = { type = "string" },
  },
}
local FURTHER_PROPERTIES = {
  ["a.b"] = {
    type = "object",
    properties = { c = { type = "object", properties = { d = property("string", "Deep") } } },
  },
  tier = values.merge(property("string", "Tier"), { default = "basic" }),
}

-- The rules judge the headers of these calls.
local CALLS = {
  { region = "us-west1", count = 42, urgent = true, method = "other", place = { zone = "b" }, query = "all" },
  { region = "", count = 0, urgent = false, place = {} },
  { region = "two words", count = -7, zone = "not in its place" },
  { region = "Hello, \u{4E16}\u{754C}", count = (1 << 53) - 1 },
  { region = "caf\u{E9}", method = "??>~\u{1F426}" },
  { region = " leading", method = "trailing\t" },
  { region = "one\r\nX-Injected: two", method = "\0\x7F" },
  { region = "=?base64?literal?=", method = "=?BASE64?eA==?=" },
}
local FURTHER_CALLS = {
  { region = "west", ["a.b"] = { c = { d = "deep" } }, method = ("long, %41 "):rep(40) .. "end" },
  { region = "trailing ", tier = "\tleading" },
  { place = { zone = "caf\u{E9}" }, ["a.b"] = { c = { d = " deep " } } },
}

---Only the rules give passes, as only they look at the headers. This adds the call that was never sent.
---@param t Context
---@param server Server
---@param connection Command
---@param arguments table
local function call_with(t, server, connection, arguments)
  local before = #server:received("tools/call")
  local called = work.call(connection, "query", arguments)
  local call = server:received("tools/call")[before + 1]
  if call or called.ok or called.is_unreported then
    t:arrived(call)
  else
    local id = mirroring.needs_encoding(arguments.region) and "http:params:encoded" or "http:params:mirrored"
    t:check(id):succeeded(called)
  end
end

---@param call ServerCall
---@return boolean
local function has_count(call)
  return call.headers["mcp-param-count"] ~= nil
end

return scenario {
  title = "A tool has arguments of each kind mirrored in headers, and is called with awkward values",
  transport = "http",
  official = { "http-custom-headers" },
  checks = {
    "http:params:encoded",
    "http:params:mirrored",
    "http:params:omitted",
    "http:params:safe-integers",
  },
  run = function(t)
    local server, is_full = t:server(), t:catalogue_has(3)
    local properties = values.merge(SCHEMA.properties, is_full and FURTHER_PROPERTIES or nil)
    local listed = { inputSchema = values.merge(SCHEMA, { properties = properties }) }
    server.tools.query = builders.tool(builders.always(builders.tool_result("done")), listed)
    local connection = work.begin(t, server)
    t:arrived(server:received("tools/list")[1])
    t:control(work.call(connection, "query", { query = "all" }))

    for _, arguments in ipairs(values.join(CALLS, is_full and FURTHER_CALLS)) do
      call_with(t, server, connection, arguments)
    end

    -- A client may refuse these, as they break the schema or the range.
    if t:catalogue_has(3) and not t.served then
      work.call(connection, "query", { place = { zone = json.null } })
    end
    work.call(connection, "query", { region = json.null, place = json.null })
    automated(t, "tell a refusal from a call that was never made")
    local before = #server:received("tools/call")
    local unsafe = work.call(connection, "query", { count = (1 << 53) + 2 })
    local call = server:received("tools/call")[before + 1]
    if unsafe.hides_result and values.get(call, "params", "arguments", "count") ~= (1 << 53) + 2 then
      t:skip("needs a program that takes its arguments from the schema")
    elseif not server:received(has_count)[1] then
      t:skip("needs a client that mirrors a safe integer")
    end
    t:check("http:params:safe-integers", call or unsafe)
      :equal(call and call.headers["mcp-param-count"], nil, "Mcp-Param-Count")
  end,
}
