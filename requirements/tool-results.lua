-- What a tool's result holds.
local content = require("requirements.lib.content")
local schemas = require("requirements.lib.schemas")
local syntax = require("harness.lua.mcp.syntax")

local get = values.get
local PAGE = "*/server/tools#"
local CALL = { "tools/call" }

---A request for input and a task's handle are not yet the tool's result.
---@param rule fun(check: Check, result: table, response: Message)
---@return fun(check: Check, response: Message)
local function on_tool_result(rule)
  return function(check, response)
    local result = response.result
    local is_handle = get(result, "task") ~= nil and get(response.request, "params", "task") ~= nil
    if content.is_final(response) and not is_handle then
      rule(check, result, response)
    end
  end
end

requirement "tools:content:delivered" {
  level = "MUST",
  role = "both",
  page = "server/tools#tool-result",
  summary = "Each kind of content that the revision has gets from the tool to the client's application.",
}

requirement "tools:content:well-encoded" {
  level = "MUST",
  role = "server",
  needs = { "tools" },
  page = "server/tools#tool-result",
  methods = CALL,
  summary = "Images, audio and blobs are in Base64, and resources are named by URIs.",
  reading = "The schema gives these formats. Base64 is padded and has no line breaks, and a URI follows RFC 3986.",
  trigger = "a tool that returns more than text",
  on_result = on_tool_result(function(check, result)
    for _, block in ipairs(values.array(result.content)) do
      local kind = get(block, "type")
      local resource = kind == "resource" and block.resource or kind == "resource_link" and block
      local data = (kind == "image" or kind == "audio") and block.data or get(resource, "blob")
      if type(data) == "string" then
        check:value(syntax.is_base64(data), "padded Base64 and nothing else", "the data", data)
      end
      if type(get(resource, "uri")) == "string" then
        check:value(syntax.is_uri(resource.uri), "a URI", "uri", resource.uri)
      end
    end
  end),
}

requirement "tools:content:embedding-declares-resources" {
  level = "SHOULD",
  role = "server",
  since = "2025-06-18",
  needs = { "tools" },
  statements = { PAGE .. "embedded-resources/1" },
  methods = CALL,
  summary = "A server whose tools embed resources declares the resources capability.",
  trigger = "a tool that embeds a resource",
  on_result = on_tool_result(function(check, result, response)
    local capabilities = response:capabilities("server")
    for _, block in ipairs(capabilities and values.array(result.content) or {}) do
      if get(block, "type") == "resource" then
        check:value(get(capabilities, "resources"), "the resources capability", "capabilities", capabilities)
      end
    end
  end),
}

requirement "tools:result:fits-output-schema" {
  level = "MUST",
  role = "server",
  since = "2025-06-18",
  needs = { "tools" },
  statements = { PAGE .. "output-schema/1" },
  methods = CALL,
  summary = "A tool with an outputSchema returns structuredContent that fits it.",
  reading = "Results with isError are exempt. 2025-06-18 has no default dialect, so there a schema without "
    .. "$schema may be read as 2020-12 or as draft 7.",
  trigger = "a call of a tool that has an outputSchema (--call)",
  on_result = on_tool_result(function(check, result, response)
    local output = get(response:tool(response.request.params.name), "outputSchema")
    if not values.is_object(output) or result.isError == true then
      return
    elseif result.structuredContent == nil then
      check:that(false, "structuredContent, as the tool has an outputSchema", "none")
    else
      schemas.report(
        check,
        "/result/structuredContent",
        schemas.apply(output, result.structuredContent, response.revision)
      )
    end
  end),
}

requirement "tools:result:text-copy" {
  level = "SHOULD",
  role = "server",
  since = "2025-06-18",
  needs = { "tools" },
  statements = { PAGE .. "structured-content/1" },
  methods = CALL,
  summary = "Structured content is also given as JSON in a text block.",
  reading = "The text may be laid out in any way, and a string may be given without its quotes.",
  trigger = "a call of a tool that returns structuredContent (--call)",
  on_result = on_tool_result(function(check, result, response)
    local structured = result.structuredContent
    if structured == nil or (structured == json.null and not protocol.is_modern(response.revision)) then
      return
    end
    local copies = values.filter(values.array(result.content), function(block)
      local text = get(block, "type") == "text" and block.text
      return type(text) == "string" and (text == structured or values.same(json.decode(text), structured))
    end)
    check:value(copies[1], "a text block with the JSON of structuredContent", "content", result.content)
  end),
}

requirement "tools:result:validated" {
  level = "SHOULD",
  role = "client",
  since = "2025-06-18",
  statements = { PAGE .. "output-schema/2" },
  summary = "A result that does not fit the tool's outputSchema reaches the application as an error.",
  reading = "The application has listed the tools first. A result that the client marks with isError will do.",
}
