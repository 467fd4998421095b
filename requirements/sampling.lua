-- Sampling: in input_required, or in a legacy revision by a request.
local input_messages = require("requirements.lib.input_messages")
local inputs = require("harness.lua.mcp.inputs")
local refusals = require("requirements.lib.refusals")
local sampling = require("harness.lua.mcp.input.sampling")
local support = require("harness.lua.mcp.input.support")

local PAGE = "*/client/sampling#"
local SAMPLES =
  "a sampling request, as the fixtures test_sampling and test_input_required_result_sampling make"
local USES_TOOLS = "sampling with tools, as the fixture test_sampling_tools does"

local REQUEST, ANSWER = { inputs.SAMPLING }, { "sampling/createMessage result" }

---A legacy client's answer is judged as the outcome of a flawed request.
---@param answer table
---@param message Message
---@return table? params that a modern client answers with it
local function asked_for(answer, message)
  return protocol.is_modern(message.revision) and input_messages.question_of(answer, message) or nil
end

---@param find_problem fun(messages: any[]): string?
---@param expected string
---@return fun(check: Check, params: table)
local function on_tool_turns(find_problem, expected)
  return function(check, params)
    local messages = values.array(params.messages)
    local turns = values.filter(messages, function(message)
      return sampling.blocks(message, "tool_use")[1] or sampling.blocks(message, "tool_result")[1]
    end)
    if turns[1] then
      local problem = find_problem(messages)
      check:that(not problem, expected, problem)
    end
  end
end

---@param params table
---@return boolean
local function wants_context(params)
  return values.has({ "thisServer", "allServers" }, params.includeContext)
end

requirement "sampling:messages:role-and-content" {
  level = "MUST",
  role = "both",
  since = "2026-07-28",
  statements = { "client/sampling#messages/1" },
  summary = "A sampling message is the user's or the assistant's, and has content.",
  trigger = SAMPLES,
  parts = { "SampledMessage", "sampling/createMessage result" },
  on_part = function(check, message)
    local problem = sampling.malformed(message)
    check:that(not problem, "the role user or assistant, and content", problem)
  end,
}

requirement "sampling:messages:validated" {
  level = "SHOULD",
  role = "both",
  statements = { PAGE .. "security-considerations/2" },
  provoked = true,
  summary = "A malformed sampling message is not acted on.",
  reading = "A client acts on one by answering it. A server does so if a fixture that repeats its answers repeats "
    .. "it in a result that is no error.",
  on_flawed = refusals.any("malformed-sampling"),
  parts = ANSWER,
  subject_only = true,
  on_part = function(check, answer, message)
    for _, asked in ipairs(values.array(values.get(asked_for(answer, message), "messages"))) do
      local problem = sampling.malformed(asked)
      if problem then
        check:that(false, "no sample for a message with " .. problem, "a sample")
      end
    end
  end,
}

requirement "sampling:messages:not-retained" {
  level = "SHOULD",
  role = "client",
  since = "2026-07-28",
  needs = { "sampling", "input-events" },
  statements = { "client/sampling#messages/2" },
  summary = "The application gets each sampling request without the messages of the one before.",
}

requirement "sampling:capability:declared" {
  level = "MUST",
  role = "client",
  needs = { "sampling" },
  statements = { PAGE .. "capabilities/1" },
  summary = "A client that answers sampling requests declares the capability.",
  reading = "In 2026-07-28 it is due on each request that can be answered with input_required.",
  parts = { "sampling/createMessage result" },
  on_part = input_messages.declares(inputs.SAMPLING),
}

requirement "sampling:context:avoided" {
  level = "SHOULD",
  role = "server",
  since = "2025-11-25",
  statements = { PAGE .. "capabilities/2" },
  summary = "A sampling request does not ask for the context of this server, or of all.",
  trigger = SAMPLES,
  parts = REQUEST,
  on_part = function(check, params)
    check:value(not wants_context(params), "none, or absent", "includeContext", params.includeContext)
  end,
}

requirement "sampling:context:declared-only" {
  level = "SHOULD",
  role = "server",
  since = "2025-11-25",
  statements = { PAGE .. "capabilities/3" },
  summary = "Only a client that declared sampling.context is asked for context.",
  trigger = SAMPLES,
  parts = REQUEST,
  on_part = function(check, params, message)
    local declared = input_messages.declared(check, message)
    if declared and not values.get(declared, "sampling", "context") then
      check:value(
        not wants_context(params),
        "none, without sampling.context",
        "includeContext",
        params.includeContext
      )
    end
  end,
}

requirement "sampling:tools:declared-only" {
  level = "MUST",
  role = "server",
  since = "2025-11-25",
  statements = { PAGE .. "tools-in-sampling/2" },
  summary = "Only a client that declared sampling.tools is sent tools or toolChoice.",
  trigger = USES_TOOLS,
  parts = REQUEST,
  on_part = function(check, params, message)
    local declared = input_messages.declared(check, message)
    if declared and support.offers_tools(params) then
      local is_declared = values.get(declared, "sampling", "tools")
      check:value(is_declared, "no tools without sampling.tools", "tools for the capabilities", declared)
    end
  end,
}

requirement "sampling:tools:results-alone" {
  level = "MUST",
  role = "server",
  since = "2025-11-25",
  statements = { PAGE .. "tool-result-messages/1" },
  summary = "A message with tool results has no other content.",
  trigger = USES_TOOLS,
  parts = REQUEST,
  on_part = on_tool_turns(sampling.mixed, "tool results by themselves"),
}

requirement "sampling:tools:uses-answered" {
  level = "MUST",
  role = "server",
  since = "2025-11-25",
  statements = { PAGE .. "tool-use-and-result-balance/1", PAGE .. "security-considerations/6" },
  summary = "Tool uses are followed at once by a user message with the result of each, and of no other.",
  trigger = USES_TOOLS,
  parts = REQUEST,
  on_part = on_tool_turns(sampling.unbalanced, "a result for each tool use in the next message"),
}

requirement "sampling:tools:declared" {
  level = "MUST",
  role = "client",
  since = "2025-11-25",
  needs = { "sampling" },
  statements = { PAGE .. "tools-in-sampling/1" },
  provoked = true,
  summary = "A client answers a sampling request that has tools or toolChoice only if it declared sampling.tools.",
  reading = "The schema has it return an error otherwise. In 2026-07-28 it cannot, so failing the call will do.",
  on_flawed = refusals.any("undeclared-tools"),
  parts = ANSWER,
  subject_only = true,
  on_part = function(check, answer, message)
    local declared = support.offers_tools(asked_for(answer, message))
      and input_messages.declared(check, message)
    if declared and declared.sampling then
      check:value(
        values.get(declared, "sampling", "tools"),
        "sampling.tools declared, since tools are sampled with",
        "capabilities",
        declared
      )
    end
  end,
}

requirement "sampling:tools:unbalanced-32602" {
  level = "SHOULD",
  role = "client",
  since = "2025-11-25",
  through = "2025-11-25",
  needs = { "sampling-tools" },
  statements = { "client/sampling#error-handling/1" },
  provoked = true,
  summary = "A request in which a tool result is missing, or mixed with other content, gets -32602.",
  on_flawed = refusals.with({ "unbalanced-tools" }, { protocol.INVALID_PARAMS }),
}

requirement "sampling:tools:loop-bounded" {
  level = "SHOULD",
  role = "both",
  since = "2026-07-28",
  statements = { "client/sampling#security-considerations/7" },
  settings = { sampling_most_turns = 100 },
  summary = "A loop of tool uses that the other side would keep up for ever is brought to an end.",
  reading = "No limit is given, so any up to the setting sampling_most_turns will do.",
}
