-- The "server.init" job: the text of a first mcpspar.yml, from the options and what the server lists.
local Redactor = require("harness.lua.trace.redactor")
local json = require("native.json")
local secrets = require("harness.lua.trace.secrets")
local tasks = require("harness.lua.mcp.tasks")
local values = require("harness.lua.core.values")

local get = values.get

local MOST_SUGGESTED = 3

---An option as it was typed.
---@class TypedSetting
---@field key string
---@field value? string none for a flag
---@field of_subject boolean
---@field is_list boolean

---@class ProjectDraft
---@field lines string[]
---@field redactor Redactor
---@field variables string[] that stand for credentials

---@param value any
---@return string yaml on one line, whatever a server has put in it
local function flow(value)
  local is_word = type(value) == "string" and value:find("^[%a/.][%w_./-]*$") and value:find("^%.?[^%d]")
  if is_word and not values.has({ "true", "false", "null" }, value:lower()) then
    return value
  elseif json.type(value) ~= "object" and json.type(value) ~= "array" then
    return (
      json.encode(value):gsub("[\127\194-\244][\128-\191]*", function(character)
        local point = utf8.codepoint(character, 1, 1, true)
        return (point > 0xFFFF and "\\U%08X" or "\\u%04X"):format(point)
      end)
    )
  end
  local parts, is_array = {}, json.type(value) == "array"
  for i, key in ipairs(values.keys(value)) do
    parts[i] = (is_array and "" or flow(key) .. ": ") .. flow(value[key])
  end
  return (is_array and "[%s]" or parts[1] and "{ %s }" or "{}"):format(table.concat(parts, ", "))
end

---@param draft ProjectDraft
---@param format string
---@param ... any
local function add(draft, format, ...)
  table.insert(draft.lines, format:format(...))
end

---@param draft ProjectDraft
---@param before string the text that leads up to a credential
---@param prefix? string
---@return string reference to a new variable, which is named after that text
local function variable(draft, before, prefix)
  local word = before:sub(-80):match("([%a][%w_-]*)[%s=:\"']*$") or "secret"
  local name = (prefix or "") .. word:upper():gsub("-", "_")
  name = values.has(draft.variables, name) and name .. "_" .. #draft.variables + 1 or name
  table.insert(draft.variables, name)
  return "${env:" .. name .. "}"
end

---@param draft ProjectDraft
---@param words string[]
---@return string[] words with a variable in place of each credential
local function without_secrets(draft, words)
  for _, word in ipairs(words) do
    for part in word:gmatch("[^%s\"'=&?/,]+") do
      if secrets.looks_like_one(part) and not word:find("^[./]") then
        draft.redactor:know(part)
      end
    end
  end
  local clean = json.array()
  for i, word in ipairs(draft.redactor:scrub_words(words)) do
    clean[i] = word:gsub("()%[redacted:%x+%]", function(at)
      local before = word:sub(1, at - 1)
      local is_named = before:find("[=:]['\" ]*$") or (at == 1 and words[i - 1] or before):find("%-[%w-]+ ?$")
      return variable(draft, is_named and (at == 1 and words[i - 1] or before) or "")
    end)
  end
  return clean
end

---@param draft ProjectDraft
---@param settings TypedSetting[]
---@param indent string
local function add_settings(draft, settings, indent)
  local keys, by_key = {}, {}
  for _, setting in ipairs(settings) do
    local key = setting.key
    local value = key ~= "headers" and setting.value and without_secrets(draft, { setting.value })[1]
    keys[#keys + 1] = not by_key[key] and key or nil
    if key == "headers" then
      local name = assert(setting.value):match("^[^:]*")
      by_key[key] = values.merge(by_key[key], { [name] = variable(draft, name, "HEADER_") })
    elseif setting.is_list then
      by_key[key] = json.array({ table.unpack(by_key[key] or {}) })
      table.insert(by_key[key], value)
    else
      by_key[key] = value or true
    end
  end
  for _, key in ipairs(keys) do
    local is_single = key == "url" and not by_key.url[2]
    add(draft, "%s%s: %s", indent, key, flow(is_single and by_key.url[1] or by_key[key]))
  end
end

---@param tool table
---@return string call with a blank of the right type for each required argument
local function call_of(tool)
  local blanks = { string = "", number = 1, integer = 1, boolean = false, array = json.array(), object = {} }
  local arguments = {}
  for _, name in ipairs(values.array(get(tool, "inputSchema", "required"))) do
    local schema = get(tool.inputSchema, "properties", name)
    local blank = get(schema, "default") or get(schema, "enum", 1) or blanks[get(schema, "type")]
    arguments[tostring(name)] = blank == nil and "" or blank
  end
  return ("{ tool: %s, arguments: %s }"):format(flow(tool.name), flow(arguments))
end

---@param draft ProjectDraft
---@param tools table[]
---@param read_only table[]
local function suggest_tests(draft, tools, read_only)
  add(draft, "\n# Calls of your own tools, each a test in every report (docs/own-tools.md). A test expects a")
  add(
    draft,
    "# result that is no error. Add `text`, `result` or `schema`, or `error: true` or `refused: true`."
  )
  add(draft, "# tests:")
  for i = 1, math.min(#(read_only[1] and read_only or tools), MOST_SUGGESTED) do
    local tool = read_only[i] or tools[i]
    add(draft, "#   %s: %s", flow(tool.name .. " works"), call_of(tool))
  end
end

---@param draft ProjectDraft
---@param offer Offer
---@param tools table[]
---@param read_only table[]
local function suggest_stand_ins(draft, offer, tools, read_only)
  local task = values.filter(tools, function(tool)
    return tasks.support_of(tool) ~= "forbidden"
  end)[1]
  local function suggest(role, tool, words)
    add(draft, "#   %s: %s  # %s", role, tool and call_of(tool) or "{ tool: NAME, arguments: {} }", words)
  end
  add(draft, "\n# Tools that scenarios may call, many times, to judge what needs a tool to act.")
  add(draft, "# stand-ins:")
  suggest("plain", read_only[1], "quick and harmless")
  suggest("error", nil, "ends with isError")
  suggest("progress", nil, "reports progress")
  suggest("slow", nil, "takes a second or two, and can be cancelled")
  suggest("elicitation", nil, "shows a form")
  if task or get(offer.capabilities, "extensions", tasks.EXTENSION) then
    suggest("task", task, "runs as a task")
  end
  for _, list in ipairs({ "tools", "prompts", "resources" }) do
    if get(offer.capabilities, list, "listChanged") then
      suggest(list .. "-change", nil, "changes the list of " .. list)
    end
  end
end

---@param job Job
---@param of_subject boolean
---@return TypedSetting[]
local function settings_of(job, of_subject)
  return values.filter(job.entries, function(setting)
    return setting.of_subject == of_subject
  end)
end

---@param job Job|{ subject: { offers: Offer[] } }
---@return table
return function(job)
  local version, baseline, must = table.unpack(job.texts)
  local draft = { lines = {}, redactor = Redactor.for_job(job), variables = {} }
  local offer = get(job.subject, "offers", 1) or {}
  local tools = values.filter(values.array(offer.tools), function(tool)
    return type(get(tool, "name")) == "string"
  end)
  local read_only = values.filter(tools, function(tool)
    return get(tool, "annotations", "readOnlyHint") == true
  end)

  add(draft, '# "mcpspar run" judges the server, and fails on whatever is not in the baseline.')
  add(draft, "# Every key is in docs/options.md.\n")
  add(draft, "# A later mcpspar asks nothing new until you raise this.\ncatalogue: %s\n", version)
  add(draft, '# The failures of the first run. Mend one, and "mcpspar run --update-baseline" takes it out.')
  add(draft, "baseline: %s\n", baseline)
  add(draft, "# The first run judged %s%% of the MUSTs that apply. Tests and stand-ins raise that.", must)
  add(draft, "min-coverage: { must: %s }\n", must)
  add(draft, "# Where report.html, junit.xml and the other reports go.\n# out: reports\n")
  add_settings(draft, settings_of(job, false), "")
  add(draft, "subjects:\n  %s:\n    role: server", job.url and "http" or "stdio")
  if job.command[1] and not job.mcp_config then
    add(draft, "    command: %s", flow(without_secrets(draft, job.command)))
  end
  add_settings(draft, settings_of(job, true), "    ")
  if read_only[1] and not job.call_read_only then
    add(draft, "    # Calls the tools that are marked read-only: %d of %d.", #read_only, #tools)
    add(draft, "    # call-read-only: true")
  end
  if tools[1] then
    suggest_tests(draft, tools, read_only)
    suggest_stand_ins(draft, offer, tools, read_only)
  end

  local notices =
    { ('\nWrote mcpspar.yml and %s. Commit both, and gate with "mcpspar run".'):format(baseline) }
  notices[2] = draft.variables[1]
    and ("In place of credentials it has variables, which that needs: %s."):format(
      table.concat(draft.variables, ", ")
    )
  return { source = table.concat(draft.lines, "\n") .. "\n", notices = notices }
end
