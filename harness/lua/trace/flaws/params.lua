-- The flaws of a request that lie in its method or its params, given what its receiver has declared and listed.
local json = require("native.json")
local listings = require("harness.lua.mcp.listings")
local logs = require("harness.lua.mcp.logs")
local misfit = require("harness.lua.mcp.misfit")
local protocol = require("harness.lua.mcp.protocol")
local shapes = require("harness.lua.mcp.shapes")
local tasks = require("harness.lua.mcp.tasks")
local values = require("harness.lua.core.values")

local get = values.get

local OWN_CONTROL, DOUBTFUL = { has_own_control = true }, { is_doubtful = true }

---@param value any
---@return boolean
local function is_given(value)
  return value ~= nil and value ~= json.null
end

---A script puts its own name in what it makes up. Nothing else is known not to exist.
---@param request Message
---@param name string
---@return boolean
local function is_made_up(request, name)
  return request.channel.conversation.default_revision ~= nil and name:find("mcpspar", 1, true) ~= nil
end

---@param request Message
---@param method string of the listing
---@param name string
---@param add AddFlaw
local function of_unlisted(request, method, name, add)
  local conversation, member = request.channel.conversation, listings.BY_METHOD[method].member
  local kind = "unknown-" .. member:sub(1, -2)
  local is_unlisted = not conversation.lacks_client_message
    and conversation.declared:walks_of(method):lacks(name)
  if is_made_up(request, name) or is_unlisted then
    add(
      kind,
      "the unlisted name " .. values.show(name, 80),
      not is_made_up(request, name) and DOUBTFUL or nil
    )
  end
end

---@type table<string, fun(request: Message, params: table, add: AddFlaw)>
local BY_METHOD = {}

---@param request Message
---@param tool table
---@param add AddFlaw
local function of_task_support(request, tool, add)
  local support, is_task = tasks.support_of(tool), request.params.task ~= nil
  if not tasks.takes(request:capabilities("server"), request.method) then
    return
  elseif is_task and support == "forbidden" then
    add("forbidden-task", "a task for a tool that allows none", OWN_CONTROL)
  elseif not is_task and support == "required" then
    add("required-task", "no task for a tool that requires one", OWN_CONTROL)
  end
end

BY_METHOD["tools/call"] = function(request, params, add)
  local tool, arguments = request:tool(params.name), params.arguments
  if type(params.name) ~= "string" or is_given(arguments) and not values.is_object(arguments) then
    return add("malformed-call", "no name, or arguments that are no object")
  elseif not tool then
    return of_unlisted(request, "tools/list", params.name, add)
  elseif protocol.revision(request.revision).core_tasks then
    of_task_support(request, tool, add)
  end
  local words, is_convertible = misfit(tool.inputSchema, values.object(arguments), request.revision)
  if words then
    add(is_convertible and "other" or "bad-arguments", words, OWN_CONTROL)
  end
end

BY_METHOD["prompts/get"] = function(request, params, add)
  local prompt = request.channel.conversation.declared.prompts[params.name]
  if not prompt and type(params.name) == "string" then
    of_unlisted(request, "prompts/list", params.name, add)
  end
  for _, argument in ipairs(values.array(get(prompt, "arguments"))) do
    local name = get(argument, "name")
    local value = get(params.arguments, name)
    if value == nil and get(argument, "required") == true and not params.inputResponses then
      return add("missing-argument", "no argument " .. values.show(name, 80), OWN_CONTROL)
    elseif json.type(value) == "object" or json.type(value) == "array" then
      return add(
        "bad-argument",
        ("an argument %s that is no string"):format(values.show(name, 80)),
        OWN_CONTROL
      )
    end
  end
end

---@param conversation Conversation
---@param uri string
---@return boolean whether both listings were seen, and no template could match it either
local function is_unlisted_resource(conversation, uri)
  local resources, templates =
    conversation.declared:walks_of("resources/list"),
    conversation.declared:walks_of("resources/templates/list")
  if conversation.lacks_client_message or not (resources:lacks(uri) and templates.is_whole) then
    return false
  end
  for template in pairs(templates.page_of) do
    local start = template:match("^[^{]*")
    if uri:sub(1, #start) == start then
      return false
    end
  end
  return true
end

BY_METHOD["resources/read"] = function(request, params, add)
  local uri = params.uri
  -- A server that lists a bare name, or makes one of a template, is judged for that.
  local is_no_uri = type(uri) ~= "string"
    or not uri:find("^%a[%w+.-]*:") and (request.deliberate or uri == "")
  if is_no_uri and not request.channel.conversation.declared:walks_of("resources/list").page_of[uri] then
    add("no-uri", "the uri " .. values.show(uri, 80))
  elseif not is_no_uri and is_unlisted_resource(request.channel.conversation, uri) then
    add("unknown-resource", "the unlisted uri " .. values.show(uri, 80), DOUBTFUL)
  end
end

BY_METHOD["completion/complete"] = function(request, params, add)
  local declared, kind = request:capabilities("server"), get(params.ref, "type")
  local value_type = json.type(get(params.argument, "value"))
  if declared and not declared.completions and protocol.revision(request.revision).completions_capability then
    add("undeclared-completion", "a capability that the server did not declare")
  elseif params.ref == nil or params.argument == nil then
    add("missing-parameter", "no ref or no argument", OWN_CONTROL)
  elseif
    kind ~= "ref/prompt" and kind ~= "ref/resource"
    or value_type == "object"
    or value_type == "array"
  then
    add("malformed-completion", "a malformed ref or argument", OWN_CONTROL)
  elseif kind == "ref/prompt" and type(params.ref.name) == "string" then
    if not request.channel.conversation.declared.prompts[params.ref.name] then
      of_unlisted(request, "prompts/list", params.ref.name, add)
    end
  end
end

---@param request Message
---@param params table
---@param add AddFlaw
local function of_cursor(request, params, add)
  local conversation, cursor = request.channel.conversation, params.cursor
  if
    type(cursor) ~= "string"
    or cursor == ""
    or conversation.declared:walks_of(request.method).given:has("", cursor)
  then
    return
  end
  local is_certain = is_made_up(request, cursor)
  local kind = (is_certain or conversation:is_whole()) and "unknown-cursor" or "other"
  add(
    kind,
    "the cursor " .. values.show(cursor, 80),
    { has_own_control = true, is_doubtful = not is_certain }
  )
end

for method in pairs(listings.BY_METHOD) do
  BY_METHOD[method] = of_cursor
end

---A task belongs to its caller, who may have made it on any connection.
---@param request Message
---@param params table
---@param add AddFlaw
local function of_task(request, params, add)
  local id, task, conversation = params.taskId, request:task(), request.channel.conversation
  local offered = request:capabilities(request.from == "client" and "server" or "client")
  if protocol.is_modern(request.revision) then
    if not tasks.has_extension(offered) then
      return add("other", "an extension that the server did not declare")
    elseif not tasks.has_extension(request:capabilities("client")) then
      add("undeclared-extension", "capabilities that lack the extension")
    end
  elseif not get(offered, "tasks", request.method == "tasks/cancel" and "cancel" or "requests") then
    return add("other", "a capability that was not declared")
  elseif request.method == "tasks/cancel" and task and task.ending and not conversation.is_unordered then
    return add("ended-task", "the id of a task that has ended")
  end
  local words = "the taskId " .. values.show(id, 80)
  if type(id) ~= "string" or not task and is_made_up(request, id) then
    add("unknown-task", words)
  elseif not task then
    local is_alone = request.channel.transport == "stdio" and conversation:is_whole()
    add(is_alone and "unknown-task" or "other", words, DOUBTFUL)
  end
end

for _, method in ipairs({ "tasks/get", "tasks/result", "tasks/update", "tasks/cancel" }) do
  BY_METHOD[method] = of_task
end

---@param request Message
---@param add AddFlaw
local function of_members(request, add)
  local params, is_modern = request.params, protocol.is_modern(request.revision)
  local level = is_modern and request.meta[logs.LEVEL_KEY]
    or request.method == "logging/setLevel" and params.level
  if level and is_given(level) and not logs.SEVERITY[level] then
    local kind = get(request:capabilities("server"), "logging") and "unknown-level" or "other"
    add(kind, "the log level " .. values.show(level, 80), OWN_CONTROL)
  end
  local responses, state = params.inputResponses, params.requestState
  local is_malformed = is_given(responses) and not values.is_object(responses)
    or is_given(state) and type(state) ~= "string"
  if is_modern and is_malformed then
    -- A server that asks for no input may ignore these.
    local kind = request.channel.conversation.rounds:has_asked(request) and "malformed-retry" or "other"
    add(kind, "inputResponses or a requestState of the wrong type", OWN_CONTROL)
  end
end

---@param request Message
---@param add AddFlaw
return function(request, add)
  local method = request.method --[[@as string]]
  local is_miscased = method:find("%u") and shapes.find(request.revision, method:lower())
  if protocol.REMOVED[method] and protocol.is_modern(request.revision) then
    add("removed-method", "a method that its revision has removed")
  elseif is_miscased or is_made_up(request, method) then
    add("unknown-method", "a method that does not exist")
  elseif request.from == "client" or tasks.NAMING[method] then
    if BY_METHOD[method] then
      BY_METHOD[method](request, request.params, add)
    end
    of_members(request, add)
  end
end
