-- What hosts and model APIs refuse or alter in a tool, as data. Each limit is from the vendor's own
-- documentation or code; what only a bug report claims is left out. None was tried against a live API.

---@class Host
---@field name string it is chosen by --profile hosts:NAME
---@field title string
---@field extends? string the host whose limits it has too
---@field is_opt_in? boolean --profile hosts leaves it out

---@class HostLimit
---@field id string the requirement, without "hosts:"
---@field host string
---@field measure string a function of measures.lua, which the remaining fields are for
---@field effect string with %d for `most`
---@field source string and when it was last seen there
---@field most? integer
---@field pattern? string a Lua pattern
---@field prefix? integer the characters that a host adds to a tool's name, beside the server's name
---@field longest_prefix? integer
---@field keywords? table<string, true>
---@field through? table<string, true> the only keywords whose schemas the host looks into
---@field dialect? "2020-12"|"draft-07"
---@field is_lenient? boolean see its measure

---@param words string
---@return table<string, true>
local function set(words)
  local members = {}
  for word in words:gmatch("%S+") do
    members[word] = true
  end
  return members
end

---@type Host[]
local HOSTS = {
  { name = "anthropic", title = "Anthropic API" },
  { name = "anthropic-strict", title = "Anthropic API with strict", extends = "anthropic", is_opt_in = true },
  { name = "bedrock", title = "Bedrock Converse" },
  { name = "claude-code", title = "Claude Code" },
  { name = "codex", title = "Codex" },
  { name = "gemini", title = "Gemini API" },
  { name = "gemini-cli", title = "Gemini CLI" },
  { name = "openai", title = "OpenAI API" },
  { name = "openai-strict", title = "OpenAI API with strict", extends = "openai", is_opt_in = true },
  { name = "vertex", title = "Gemini on Vertex", extends = "gemini" },
  { name = "vscode", title = "VS Code Copilot" },
}

---@type HostLimit[]
local LIMITS = {}

---@param host string
---@param source string
---@param date string where the source has none, the month in which it was read
---@param limits table[] each begins with its requirement, its measure and its effect
local function from(host, source, date, limits)
  for _, limit in ipairs(limits) do
    limit.id, limit.measure, limit.effect = table.unpack(limit)
    limit.host, limit.source = host, source .. ", " .. date
    LIMITS[#LIMITS + 1] = limit
  end
end

-- A model API that refuses one tool refuses the request, and so every other tool in it.
local REFUSES = "refuses the whole request "
local ODD_NAME, LONG_NAME =
  REFUSES .. "for a name with anything but ", REFUSES .. "for a name of over %d characters"

local PLAIN_NAME, PLAIN_WORDS = "^[A-Za-z0-9_-]+$", "letters, digits, _ and -"
local COMBINATORS = set("allOf anyOf oneOf")
local BOUNDS = "minimum maximum exclusiveMinimum exclusiveMaximum minLength maxLength maxItems "
local CLAUDE_CODE = "https://code.claude.com/docs/en/mcp"
local TOP_LEVEL_NAME, TOP_LEVEL_WORDS =
  "^[A-Za-z0-9_.-]+$", "unless these are 1 to %d letters, digits, _, . and -"

from("anthropic", "https://platform.claude.com/docs/en/agents-and-tools/tool-use/define-tools", "2026-10", {
  { "name:characters", "name_characters", ODD_NAME .. PLAIN_WORDS, pattern = PLAIN_NAME },
  { "name:length", "name_length", LONG_NAME, most = 128 },
})
from("anthropic", CLAUDE_CODE, "2026-11", {
  { "schema:plain-root", "root_keywords", REFUSES .. "for this at the root", keywords = COMBINATORS },
  {
    "schema:property-names",
    "property_names",
    REFUSES .. TOP_LEVEL_WORDS,
    pattern = TOP_LEVEL_NAME,
    most = 64,
  },
  { "schema:dialect", "dialect", REFUSES .. "if it is not valid as 2020-12", dialect = "2020-12" },
})
from(
  "anthropic-strict",
  "https://platform.claude.com/docs/en/build-with-claude/structured-outputs/schema-rules",
  "2026-11",
  {
    { "strict:keywords", "keywords", REFUSES .. "for this keyword", keywords = set(BOUNDS .. "oneOf not") },
    { "strict:keywords", "least_items", REFUSES .. "for a minItems over %d", most = 1 },
    { "strict:keywords", "typed_union", REFUSES .. "for anyOf beside type" },
    { "strict:closed-objects", "open_objects", REFUSES .. "unless additionalProperties is false" },
    { "schema:references", "endless_references", REFUSES .. "for recursion or another document" },
    { "tools:count", "tools", REFUSES .. "with over %d strict tools", most = 20 },
    { "strict:totals", "optional_parameters", REFUSES .. "with over %d in all", most = 24 },
    { "strict:totals", "union_parameters", REFUSES .. "with over %d in all", most = 16 },
  }
)

from(
  "bedrock",
  "https://docs.aws.amazon.com/bedrock/latest/APIReference/API_runtime_ToolSpecification.html",
  "2026-12",
  {
    { "name:characters", "name_characters", ODD_NAME .. PLAIN_WORDS, pattern = PLAIN_NAME },
    { "name:length", "name_length", LONG_NAME, most = 64 },
    { "description:not-empty", "empty_description", REFUSES .. "for an empty description" },
  }
)

from("claude-code", CLAUDE_CODE, "2026-11", {
  {
    "name:length",
    "name_length",
    "drops the tool if mcp__SERVER__TOOL is over %d characters",
    most = 128,
    prefix = 7,
  },
  {
    "schema:plain-root",
    "root_keywords",
    "merges the branches into one object, or else drops the tool",
    keywords = COMBINATORS,
  },
  {
    "schema:property-names",
    "property_names",
    "drops the tool " .. TOP_LEVEL_WORDS,
    pattern = TOP_LEVEL_NAME,
    most = 64,
  },
  {
    "schema:dialect",
    "dialect",
    "drops the tool if it is not valid as 2020-12",
    dialect = "2020-12",
    is_lenient = true,
  },
  {
    "description:length",
    "description_length",
    "cuts it at %d characters, unless tool search loads it",
    most = 4096,
  },
  { "instructions:length", "instructions_length", "cuts them at %d characters", most = 4096 },
  {
    "result:size",
    "result_length",
    "gives the model a file's path for a result of over %d characters",
    most = 50000,
  },
})

local CODEX = "openai/codex codex-rs/"
local CODEX_READS = set("properties items additionalProperties allOf anyOf oneOf $defs definitions")
from("codex", CODEX .. "codex-mcp/src/tools.rs", "2026-11", {
  {
    "name:unchanged",
    "name_characters",
    "replaces what is no letter or digit with _",
    pattern = "^[A-Za-z0-9_]*$",
  },
  {
    "name:length",
    "name_length",
    "cuts mcp__SERVER__TOOL to %d characters, with a hash",
    most = 128,
    prefix = 7,
  },
})
from("codex", CODEX .. "tools/src/json_schema.rs at 339e981", "2026-12", {
  { "schema:no-booleans", "booleans", "tells the model that it is a string", through = CODEX_READS },
  {
    "schema:array-items",
    "arrays_without_items",
    "tells the model that they are strings",
    through = CODEX_READS,
  },
})
from("codex", CODEX .. "tools/src/json_schema/ at 339e981", "2026-11", {
  {
    "schema:keywords-kept",
    "keywords",
    "keeps it from the model",
    through = CODEX_READS,
    keywords = set(
      BOUNDS
        .. [[multipleOf pattern format default uniqueItems contains prefixItems minProperties
      maxProperties patternProperties propertyNames dependentRequired dependentSchemas dependencies not if]]
    ),
  },
  {
    "schema:size",
    "kept_bytes",
    "takes out descriptions, then references and deep structure, until it is within %d bytes",
    most = 5000,
    through = CODEX_READS,
    keywords = set("type description enum const minItems required $ref"),
  },
})

from("gemini", "googleapis/python-genai google/genai/types.py", "2026-08", {
  {
    "name:characters",
    "name_characters",
    ODD_NAME .. "letters, digits, _, ., : and -, or that begins with neither a letter nor _",
    pattern = "^[A-Za-z_][A-Za-z0-9_.:-]*$",
  },
  { "name:length", "name_length", LONG_NAME, most = 128 },
  { "tools:count", "tools", REFUSES .. "with over %d tools", most = 512 },
})
from(
  "vertex",
  "https://docs.cloud.google.com/gemini-enterprise-agent-platform/models/tools/function-calling",
  "2026-10",
  {
    { "name:characters", "name_characters", REFUSES .. "for a name with a colon", pattern = "^[^:]*$" },
    { "name:length", "name_length", LONG_NAME, most = 64 },
    { "schema:depth", "depth", "does not support over %d levels in `parameters`", most = 32 },
    {
      "schema:references",
      "indirect_references",
      "supports only a reference to a definition in `parameters`",
    },
  }
)
from("gemini-cli", "google-gemini/gemini-cli packages/core/src/tools/mcp-tool.ts", "2026-08", {
  {
    "name:unchanged",
    "name_characters",
    "replaces what is no letter, digit, dot, colon or hyphen with _",
    pattern = "^[A-Za-z0-9_.:-]*$",
  },
  {
    "name:length",
    "name_length",
    "cuts the middle out of mcp_SERVER_TOOL if it is over %d characters",
    most = 63,
    prefix = 5,
  },
})

from("openai", "openai/openai-python src/openai/types/shared_params/function_definition.py", "2026-08", {
  { "name:characters", "name_characters", ODD_NAME .. PLAIN_WORDS, pattern = PLAIN_NAME },
  { "name:length", "name_length", LONG_NAME, most = 64 },
})
from("openai", "https://github.com/openai/openai-agents-python/pull/454", "2025-04", {
  {
    "schema:root-properties",
    "root_without_properties",
    REFUSES .. "unless the root has properties, if only {}",
  },
})
from("openai-strict", "https://developers.openai.com/api/docs/guides/structured-outputs", "2026-08", {
  { "schema:plain-root", "root_keywords", REFUSES .. "for this at the root", keywords = set("anyOf") },
  {
    "strict:keywords",
    "keywords",
    REFUSES .. "for this keyword",
    keywords = set("allOf not if then else dependentRequired dependentSchemas"),
  },
  {
    "strict:keywords",
    "formats",
    REFUSES .. "for this format",
    keywords = set("date-time time date duration email hostname ipv4 ipv6 uuid"),
  },
  { "strict:closed-objects", "open_objects", REFUSES .. "unless additionalProperties is false" },
  { "strict:all-required", "optional_properties", REFUSES .. "for an optional property" },
  { "schema:depth", "depth", REFUSES .. "for over %d levels", most = 10 },
  { "schema:size", "property_count", REFUSES .. "for over %d", most = 5000 },
  { "schema:size", "enum_count", REFUSES .. "for over %d", most = 1000 },
  { "schema:size", "name_and_value_length", REFUSES .. "for over %d", most = 120000 },
})

local COPILOT = "microsoft/vscode-copilot-chat src/"
local COPILOT_READS =
  set([[properties items dependencies patternProperties additionalProperties allOf anyOf oneOf
  not if then else contains]])
from("vscode", "microsoft/vscode src/vs/workbench/contrib/mcp/common/mcpServer.ts at 0052d68", "2026-12", {
  {
    "name:unchanged",
    "name_characters",
    "replaces what is no letter, digit or hyphen with _",
    pattern = "^[A-Za-z0-9_-]*$",
  },
  {
    "name:length",
    "name_length",
    "cuts mcp_SERVER_TOOL to %d characters, with no hash",
    most = 64,
    prefix = 5,
    longest_prefix = 18,
  },
  { "schema:dialect", "dialect", "drops the tool if it is not valid as draft 7", dialect = "draft-07" },
})
from("vscode", COPILOT .. "extension/tools/common/toolSchemaNormalizer.ts", "2026-03", {
  {
    "schema:array-items",
    "arrays_without_items",
    "fails the chat request",
    through = COPILOT_READS,
    is_lenient = true,
  },
  {
    "schema:plain-root",
    "root_keywords",
    "takes it out",
    keywords = set("allOf anyOf oneOf not if then else"),
  },
  { "schema:required-declared", "undeclared_required", "takes the name out", through = COPILOT_READS },
  {
    "schema:keywords-kept",
    "keywords",
    "keeps it from GPT-4 models",
    through = COPILOT_READS,
    keywords = set([[minimum maximum multipleOf minLength maxLength pattern format default minItems maxItems
      uniqueItems contains unevaluatedItems minProperties maxProperties patternProperties propertyNames
      unevaluatedProperties]]),
  },
  {
    "schema:keywords-kept",
    "long_descriptions",
    "cuts it at %d characters for GPT-4 models",
    most = 1024,
    through = COPILOT_READS,
  },
  { "schema:keywords-kept", "null_among_types", "takes null out for Gemini models", through = COPILOT_READS },
})
from("vscode", COPILOT .. "platform/configuration/common/configurationService.ts", "2026-03", {
  { "tools:count", "tools", "allows a request no more than %d tools", most = 128 },
  { "result:size", "result_bytes", "writes a result of over %d bytes to a file", most = 8192 },
})

return { HOSTS = HOSTS, LIMITS = LIMITS }
