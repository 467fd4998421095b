-- Validators that go wrong. Both reference peers use the one validator, so each fault serves both.
local coroutines = require("harness.lua.core.coroutines")
local edits = require("peers.reference.faults.edits")
local event_loop = require("native.io")
local json = require("native.json")
local schema = require("native.schema")
local values = require("harness.lua.core.values")

local function compiling(change)
  return edits.wrapping(schema, "compile", function(original, source)
    return change(original, values.merge(source))
  end)
end

local function answering(change)
  return compiling(function(compile, source)
    return {
      validate = function(_, value)
        return change(source, compile(source):validate(value))
      end,
    }
  end)
end

local function ignoring_declared(dialect)
  return compiling(function(compile, source)
    source["$schema"] = nil
    return compile(source, dialect)
  end)
end

local function connect_to_any_address(value)
  local port = json.encode(value):match("//127%.0%.0%.1:(%d+)")
  local handle, is_over = port and event_loop.connect("127.0.0.1", assert(math.tointeger(port))), false
  if handle then
    coroutines.watch(handle, function(event)
      is_over = is_over or event.type == "end"
    end)
    coroutines.wait(function()
      return is_over
    end)
  end
end

local function faults(role)
  local function case(name)
    return role .. "/schema/" .. name
  end
  local list = {
    {
      requirement = "schema:dialect:default-2020-12",
      name = "takes draft 7 for the default",
      scenario = case("dialect/unnamed"),
      apply = compiling(function(compile, source)
        return compile(source, "draft-07")
      end),
    },
    {
      requirement = "schema:dialect:default-2020-12",
      name = "applies even a declared 2020-12 as draft 7",
      scenario = case("dialect/2020-12"),
      apply = ignoring_declared("draft-07"),
    },
    {
      requirement = "schema:dialect:default-2020-12",
      name = "takes oneOf for anyOf",
      scenario = case("dialect/unnamed"),
      apply = compiling(function(compile, source)
        return compile(json.decode((json.encode(source):gsub('"oneOf"', '"anyOf"'))))
      end),
    },
    {
      requirement = "schema:dialect:declared-applies",
      name = "applies draft 7 as 2020-12",
      scenario = case("dialect/draft-07"),
      apply = ignoring_declared("2020-12"),
    },
    {
      requirement = "schema:dialect:unsupported-is-error",
      name = "applies an unknown dialect as 2020-12",
      scenario = case("dialect/unknown"),
      apply = ignoring_declared("2020-12"),
    },
    {
      requirement = "schema:dialect:unsupported-is-error",
      name = "does not say why it cannot validate",
      scenario = case("dialect/unknown"),
      apply = answering(function(_, answer, problem)
        return answer, problem and { pointer = "", words = "better" }
      end),
    },
    {
      requirement = "schema:reference:not-fetched",
      name = "fetches a reference while it validates",
      scenario = case("network-reference"),
      apply = compiling(function(compile, source)
        connect_to_any_address(source)
        return compile(source)
      end),
    },
    {
      requirement = "schema:reference:unresolved-rejected",
      name = "accepts what it cannot validate",
      scenario = case("network-reference"),
      apply = answering(function(_, answer, problem)
        return answer, answer == "invalid" and problem or nil
      end),
    },
    {
      requirement = "schema:composition:bounded",
      name = "never finishes a costly schema",
      scenario = case("costly"),
      transport = role == "client" and "http" or "stdio",
      stalls = true,
      apply = compiling(function(compile, source)
        coroutines.wait(function()
          return not source["$defs"]
        end)
        return compile(source)
      end),
    },
    {
      name = "supports no dialect but 2020-12",
      scenario = case("dialect"),
      apply = compiling(function(compile, source)
        source["$schema"] = source["$schema"] and source["$schema"]:gsub("draft%-07", "other")
        return compile(source)
      end),
    },
  }
  for _, fault in ipairs(list) do
    fault.transport = fault.transport or "http"
  end
  return list
end

return { faults = faults, connect_to_any_address = connect_to_any_address }
