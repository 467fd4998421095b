-- For scenarios that bend the Mcp-Param headers of a fixture, or of a tool that only reads.
local calls = require("scenarios.lib.calls")
local mirroring = require("harness.lua.mcp.mirroring")
local protocol = require("harness.lua.mcp.protocol")
local values = require("harness.lua.core.values")

local mirrored = {}

local SAMPLES = { string = "west", integer = 42, number = 42, boolean = true }

---One mirrored parameter of a tool that may be called.
---@class Parameter
---@field header string
---@field type string
---@field sample any
---@field is_fixture? boolean
---@field control Call with the sample, and its header
---@field call fun(value: any, header: string|string[]|false, name?: string): Call `name` respells the header's

---@param schema any
---@param path string[]
---@param depth integer
---@param value any
---@return table arguments with the value at the end of the path, and samples for what else is required
local function arguments_with(schema, path, depth, value)
  local arguments = {}
  for _, name in ipairs(values.array(schema.required)) do
    arguments[name] = SAMPLES[values.get(schema, "properties", name, "type")]
  end
  local name = path[depth]
  if depth < #path then
    value = arguments_with(schema.properties[name], path, depth + 1, value)
  end
  arguments[name] = value
  return arguments
end

---@param client Client
---@param tool table
---@param annotation Annotation
---@param others table arguments that go with it
---@return Parameter
local function parameter_of(client, tool, annotation, others)
  local path, header = assert(annotation.path), mirroring.PREFIX .. annotation.name
  local function params(value)
    local arguments = values.merge(others)
    arguments[path[1]] = nil
    return {
      name = tool.name,
      arguments = values.merge(arguments, arguments_with(tool.inputSchema, path, 1, value)),
    }
  end
  local sample = SAMPLES[annotation.schema.type]
  return {
    header = header,
    type = annotation.schema.type,
    sample = sample,
    control = client:request("tools/call", params(sample)),
    call = function(value, text, name)
      return client:request("tools/call", params(value), { headers = { [name or header] = text } })
    end,
  }
end

---The control of a probe that spells a header in a special way. A server that does not refuse a plainly
---wrong one is reported for that, once, and the probe could only repeat it.
---@param call Call
---@return boolean
function mirrored.is_mismatch(call)
  return call.status == 400 and values.get(call.error, "code") == protocol.HEADER_MISMATCH
end

---A tool of the server's own may refuse the value, but not for its header.
---@param check Check
---@param parameter Parameter
---@param call Call
function mirrored.is_taken(check, parameter, call)
  if parameter.is_fixture or not call.error or values.get(call.error, "code") == protocol.HEADER_MISMATCH then
    check:succeeded(call)
  end
end

---Tries a probe on each mirrored parameter of the fixtures, after a call that is as it should be.
---@param t Context
---@param type_name? string only those of this type
---@param probe fun(parameter: Parameter)
function mirrored.each(t, type_name, probe)
  local client, has_probed = t:client(), false
  for _, tool in ipairs(client:list("tools/list", "tools")) do
    local name = values.get(tool, "name")
    local may_call = t:has_fixture(name) and not t:stand_in(name) or calls.takes_any_arguments(t, tool)
    local is_fixture, earlier = t:has_fixture(name) and not t:stand_in(name), {}
    for _, annotation in ipairs(may_call and mirroring.valid_annotations(tool) or {}) do
      local declared = annotation.schema.type
      if SAMPLES[declared] and declared == (type_name or declared) then
        local parameter = parameter_of(client, tool, annotation, earlier)
        parameter.is_fixture = is_fixture
        -- A tool of the server's own may refuse arguments that are made up.
        if parameter.is_fixture and t:control(parameter.control) or calls.worked(parameter.control) then
          probe(parameter)
          has_probed = true
          -- A server may stop looking after one header that is right.
          earlier = is_fixture and t:catalogue_has(3) and parameter.control.sent.params.arguments or {}
        end
      end
    end
  end
  if not has_probed then
    local fixture = type_name == "integer" and "test_x_mcp_header_types" or "test_x_mcp_header"
    t:skip("needs a fixture server that has " .. fixture)
  end
end

return mirrored
