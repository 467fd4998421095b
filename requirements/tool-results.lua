-- What a tool's result holds.
local content = require("requirements.lib.content")
local schemas = require("requirements.lib.schemas")

local get = values.get
local PAGE = "*/server/tools#"
local RESULT = { "tools/call result" }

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

  summary = "Images, audio and blobs are in Base64, and resources are named by URIs.",
  reading = "The schema gives these formats. Base64 is padded and has no line breaks, and a URI follows RFC 3986.",
  trigger = "a tool that returns more than text",
  parts = content.ENCODED,
  within = RESULT,
  on_part = content.check_encoding,
}

requirement "tools:content:embedding-declares-resources" {
  level = "SHOULD",
  role = "server",
  since = "2025-06-18",
  needs = { "tools" },
  statements = { PAGE .. "embedded-resources/1" },

  summary = "A server whose tools embed resources declares the resources capability.",
  trigger = "a tool that embeds a resource",
  parts = { "Contents" },
  within = RESULT,
  on_part = function(check, _, message)
    local capabilities = message:capabilities("server")
    if capabilities then
      check:value(capabilities.resources, "the resources capability", "capabilities", capabilities)
    end
  end,
}

requirement "tools:result:fits-output-schema" {
  level = "MUST",
  role = "server",
  since = "2025-06-18",
  needs = { "tools" },
  statements = { PAGE .. "output-schema/1" },

  summary = "A tool with an outputSchema returns structuredContent that fits it.",
  reading = "Results with isError are exempt. 2025-06-18 has no default dialect, so there a schema without "
    .. "$schema may be read as 2020-12 or as draft 7.",
  trigger = "a call of a tool that has an outputSchema (--call)",
  parts = RESULT,
  on_part = function(check, result, message)
    local output = get(message:tool(get(message:origin(), "params", "name")), "outputSchema")
    if not values.is_object(output) or result.isError == true then
      return
    elseif result.structuredContent == nil then
      check:that(false, "structuredContent, as the tool has an outputSchema", "none")
    else
      schemas.report(
        check,
        result == message.body and "/result/structuredContent" or "structuredContent",
        schemas.apply(output, result.structuredContent, message.revision)
      )
    end
  end,
}

requirement "tools:result:text-copy" {
  level = "SHOULD",
  role = "server",
  since = "2025-06-18",
  needs = { "tools" },
  statements = { PAGE .. "structured-content/1" },

  summary = "Structured content is also given as JSON in a text block.",
  reading = "The text may be laid out in any way, and a string may be given without its quotes.",
  trigger = "a call of a tool that returns structuredContent (--call)",
  parts = RESULT,
  on_part = function(check, result, message)
    local structured = result.structuredContent
    if structured == nil or (structured == json.null and not protocol.is_modern(message.revision)) then
      return
    end
    local copies = values.filter(values.array(result.content), function(block)
      local text = get(block, "type") == "text" and block.text
      return type(text) == "string" and (text == structured or values.same(json.decode(text), structured))
    end)
    check:value(copies[1], "a text block with the JSON of structuredContent", "content", result.content)
  end,
}

requirement "tools:result:validated" {
  level = "SHOULD",
  role = "client",
  since = "2025-06-18",
  statements = { PAGE .. "output-schema/2" },
  summary = "A result that does not fit the tool's outputSchema reaches the application as an error.",
  reading = "The application has listed the tools first, and the schema of its last listing counts. A result "
    .. "that the client marks with isError will do.",
}
