-- Holds our shapes to the specification's schema of one revision. The environment names the schema,
-- and any examples. It writes each disagreement to disagreements.txt.
-- luacheck: read globals requirement scenario
local json = require("native.json")
local samples = dofile(os.getenv("SHAPE_TESTS") .. "/samples.lua")
local schema = require("native.schema")
local shapes = require("harness.lua.mcp.shapes")
local values = require("harness.lua.core.values")

local revision = os.getenv("SHAPE_REVISION")

local function read(path)
  local file <close> = assert(io.open(path))
  return json.decode(file:read("a"))
end

local document = read(os.getenv("SHAPE_SCHEMA"))
local folder = document["$defs"] and "$defs" or "definitions"
local definitions = document[folder]

-- The answers in a retry have a shape of their own, which is compared by itself.
for _, definition in pairs(definitions) do
  values.object(definition.properties).inputResponses = nil
end

local function named(name)
  return { ["$ref"] = "#/" .. folder .. "/" .. name }
end

local WHOLE = {
  InputRequiredResult = "input required",
  InputResponses = "input responses",
  CreateTaskResult = "task handle",
}

-- Pairs of our shape's name and the official schema for the same part of a message.
local function counterparts()
  local found = {}
  for name, definition in pairs(definitions) do
    local method = values.get(definition, "properties", "method", "const")
    local failure = values.get(definition, "properties", "error", "allOf", 2, "properties")
    if method then
      found[method] = { definition.properties.params, name, "params" }
      local result = name:gsub("Request$", "Result")
      if name:find("Request$") then
        found[method .. " result"] = { named(definitions[result] and result or "Result"), result }
      end
    elseif failure and failure.data then
      local official = { type = "object", properties = { data = failure.data }, required = { "data" } }
      found["error " .. failure.code.const] = { official }
    elseif WHOLE[name] then
      found[WHOLE[name]] = { named(name), name }
    end
  end
  return found
end

requirement "test:shapes:compared" { level = "MUST", role = "both", summary = "The comparison ran." }

return scenario {
  run = function(t)
    local examples = read(os.getenv("SHAPE_EXAMPLES"))
    local out <close> = assert(io.open("disagreements.txt", "w"))
    local compared = 0
    for name, counterpart in pairs(counterparts()) do
      local part, definition, member = table.unpack(counterpart)
      local ours = assert(shapes.find(revision, name), name)
      local official = schema.compile(values.merge(part, { [folder] = definitions }))
      local all, seen = samples.of(part, definitions), {}
      for _, example in ipairs(examples[definition] or {}) do
        all[#all + 1] = member and example[member] or not member and example or nil
      end
      for _, sample in ipairs(all) do
        local function compare(pointer, change)
          local our_answer, their_answer = ours:validate(sample), official:validate(sample)
          compared = compared + 1
          if our_answer ~= their_answer then
            out:write(("%s | %s | %s | ours %s\n"):format(name, pointer, change, our_answer))
          end
        end
        assert(ours:validate(sample) == "valid", name .. " " .. json.encode(sample))
        assert(official:validate(sample) == "valid", name .. " " .. json.encode(sample))
        samples.mutate(sample, seen, compare)
      end
    end
    out:write(compared, "\n")
    t:check("test:shapes:compared"):that(compared > 1000, "many comparisons", compared)
  end,
}
