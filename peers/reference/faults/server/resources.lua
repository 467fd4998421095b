-- Servers that list or read resources in the wrong way.
local blocks = require("peers.blocks")
local edits = require("peers.reference.faults.edits")
local event_loop = require("native.io")
local fault = require("peers.reference.faults.fault")
local features = require("peers.server.features")
local host = require("native.host")
local json = require("native.json")
local protocol = require("harness.lua.mcp.protocol")
local resources = require("peers.server.features.resources")
local serving = require("peers.reference.faults.serving")
local values = require("harness.lua.core.values")

local LIST, READ, TEMPLATES = "resources/list", "resources/read", "resources/templates/list"
local MISSING, UNDECLARED = "server/resources/missing", "server/capabilities/undeclared-features"
local NEARBY = "server/resources/missing-nearby"
local AS_LISTED, SAMPLE = "resources:read:as-listed", "server/resources/sample"

local function listing_with(members)
  return serving.each_entry(LIST, "resources", function(resource)
    for key, member in pairs(members) do
      resource[key] = member
    end
  end)
end

local function templates_like(template)
  return serving.each_entry(TEMPLATES, "resourceTemplates", function(entry)
    entry.uriTemplate = template
  end)
end

local function blobs(change)
  return serving.each_entry(READ, "contents", function(item)
    item.blob = item.blob and change(item.blob)
  end)
end

local function reading(change)
  return serving.method(READ, function(usual, call)
    call.params.uri = change(call.params.uri)
    usual(call)
  end)
end

local function of_listing(requirement, name, apply)
  return fault(requirement, name, "server/resources/list", apply)
end

return {
  fault(
    "resources:capability:declared",
    "serves resources without saying so",
    UNDECLARED,
    serving.hiding("resources")
  ),
  of_listing(
    "resources:list:answered",
    "declares resources and cannot list them",
    serving.without_method(LIST)
  ),
  fault(
    "resources:list:same-for-all",
    "has a resource for each connection",
    "server/resources/same-for-all",
    serving.extra_entry(LIST, "resources", serving.birth_of)
  ),
  {
    requirement = "resources:list:same-for-all",
    name = "lists a resource about the latest read",
    scenario = "server/resources/same-for-all",
    apply = function()
      local reads = 0
      serving.method(READ, function(usual, call)
        reads = reads + 1
        usual(call)
      end)()
      serving.extra_entry(LIST, "resources", function()
        return "read-" .. reads
      end)()
    end,
  },
  of_listing("resources:uri:well-formed", "lists a path as a URI", listing_with({ uri = "/notes/a.txt" })),
  of_listing(
    "resources:uri:well-formed",
    "leaves a space unescaped",
    listing_with({ uri = "notes://a/b c" })
  ),
  of_listing(
    "resources:uri:well-formed",
    "has an underscore in a scheme",
    listing_with({ uri = "my_app://a" })
  ),
  of_listing("resources:uri:well-formed", "has a bare percent sign", listing_with({ uri = "notes://a/50%" })),
  of_listing(
    "resources:uri:well-formed",
    "has a word for a port",
    listing_with({ uri = "notes://user:ann" })
  ),
  of_listing("resources:template:well-formed", "leaves a brace open", templates_like("test://{id")),
  of_listing("resources:template:well-formed", "has a router's pattern", templates_like("test://{id:int}")),
  fault(
    "resources:read:gives-contents",
    "calls the text data",
    "server/resources/sample",
    serving.each_entry(READ, "contents", function(item)
      item.data, item.text = item.text, nil
    end)
  ),
  fault(
    "resources:read:gives-contents",
    "does not fill in a template",
    "server/resources/read/template",
    serving.each_entry(READ, "contents", function(item)
      item.text = "{id}"
    end)
  ),
  fault(
    "resources:read:blob-base64",
    "drops a blob's padding",
    "server/resources/sample",
    blobs(function(blob)
      return blob .. "AA"
    end)
  ),
  fault(
    "resources:read:blob-base64",
    "gives a blob as a data URL",
    "server/resources/read/binary",
    blobs(function(blob)
      return "data:;base64,AAA" .. blob
    end)
  ),
  fault(
    "resources:read:missing-32602",
    "keeps the old code for a missing resource",
    MISSING,
    serving.recoding(READ, protocol.INVALID_PARAMS, protocol.RESOURCE_NOT_FOUND)
  ),
  fault(
    "resources:read:missing-32602",
    "says in a text that a resource is missing",
    MISSING,
    serving.never_refusing(READ, { contents = { { uri = "test://error", text = "Not found" } } })
  ),
  fault(
    "resources:read:missing-32002",
    "uses the new code in an old revision",
    MISSING,
    serving.recoding(READ, protocol.RESOURCE_NOT_FOUND, protocol.INVALID_PARAMS)
  ),
  fault(
    "resources:read:missing-never-empty",
    "reads a missing resource of its own scheme as empty",
    MISSING,
    serving.never_refusing(READ, { contents = json.array() }, function(params)
      return params.uri:find("^test:")
    end)
  ),
  fault(
    "resources:read:missing-never-empty",
    "reads a missing file as empty",
    NEARBY,
    serving.never_refusing(READ, { contents = json.array() }, function(params)
      return params.uri:find("^file:")
    end)
  ),
  fault(
    "resources:read:failure-32603",
    "blames the client for its own failure",
    "server/resources/failure",
    serving.recoding(READ, protocol.INTERNAL_ERROR, protocol.INVALID_PARAMS)
  ),
  fault(
    "resources:read:validates-uri",
    "reads the empty URI as its root",
    "server/resources/malformed",
    serving.never_refusing(READ, { contents = { { uri = "test://root", text = "root" } } }, function(params)
      return params.uri == ""
    end)
  ),
  fault(
    "resources:read:stays-in-root",
    "looks for dots before it decodes a path",
    "server/resources/traversal",
    edits.wrapping(resources, "is_within_root", function(_, path)
      return not path:find("..", 1, true)
    end)
  ),
  of_listing(
    "resources:annotations:in-range",
    "has a priority of 5",
    listing_with({ annotations = { priority = 5 } })
  ),
  of_listing(
    "resources:annotations:in-range",
    "addresses the system",
    listing_with({ annotations = { audience = { "user", "system" } } })
  ),
  of_listing(
    "resources:annotations:iso-timestamp",
    "dates a resource as HTTP does",
    listing_with({ annotations = { lastModified = "Fri, 02 Jan 2026 03:04:05 GMT" } })
  ),

  {
    name = "has resources with unusual URIs and annotations, which it cannot read",
    scenario = "server/resources",
    transport = "stdio",
    apply = function()
      for i, uri in ipairs({ "urn:isbn:0451450523", "a+b.c-d://u:p@[::1]:8/%C3%A9?q=/?#f", "file:///", "x:" }) do
        local time = ({
          "2026-01-02",
          "20260102T030405Z",
          "2026-01-02T03:04:05.678+01:00",
          "2026-01-02T03:04",
        })[i]
        features.fixtures.resources[uri] = {
          listed = {
            uri = uri,
            annotations = { priority = i % 2, audience = json.array(), lastModified = time },
          },
          serve = function(call)
            call:error(protocol.INTERNAL_ERROR)
          end,
        }
      end
    end,
  },
  {
    name = "has a template that matches any URI",
    scenario = "server/resources",
    transport = "stdio",
    breaks_policy = true,
    apply = function()
      templates_like("{+scheme}://{host:9}{/path*}{?a.b,c%20d}")()
      serving.never_refusing(READ, { contents = json.array() }, function(params)
        return tostring(params.uri):find("^%a[%a-]*://")
      end)()
    end,
  },
  {
    requirement = "resources:read:template-never-empty",
    name = "has a template that is empty for every value",
    scenario = NEARBY,
    transport = "stdio",
    apply = function()
      features.fixtures.templates["folders://{name}"] = {
        listed = { uriTemplate = "folders://{name}" },
        serve = function(call)
          call:result({ contents = json.array() })
        end,
      }
    end,
  },
  {
    name = "lists a search, which finds nothing for other words",
    scenario = MISSING,
    transport = "stdio",
    breaks_policy = true,
    apply = function()
      listing_with({ uri = "notes://search?q=birds" })()
      serving.never_refusing(READ, { contents = json.array() }, function(params)
        return params.uri:find("^notes:")
      end)()
    end,
  },
  {
    name = "lists its resources as too large to be read in passing",
    scenario = { "server/jsonrpc/concurrent", "server/resources/sample" },
    transport = "stdio",
    apply = function()
      listing_with({ size = 1 << 40 })()
      serving.method(READ, function(usual, call)
        if call.server.resources[call.params.uri] then
          os.exit(70)
        end
        usual(call)
      end)()
    end,
  },
  {
    name = "has resources that change with each listing",
    scenario = "server/resources/same-for-all",
    apply = serving.extra_entry(LIST, "resources", function()
      return ("%.6f"):format(event_loop.now())
    end),
  },
  {
    name = "has no templates, and lists its resources as none",
    scenario = { "server/resources", "server/pagination" },
    transport = "stdio",
    apply = function()
      features.modern[TEMPLATES], features.legacy[TEMPLATES] = nil, nil
      for _, uri in ipairs(values.keys(features.fixtures.resources)) do
        features.fixtures.resources[uri] = nil
      end
    end,
  },
  {
    name = "has no prompts, resources or completions",
    scenario = UNDECLARED,
    apply = serving.lacking("prompts", "resources", "completions"),
  },
  of_listing(
    "resources:media-type:well-formed",
    "gives an extension for a type",
    listing_with({ mimeType = "json" })
  ),
  fault(
    "resources:media-type:fits-bytes",
    "encodes a blob twice",
    "server/resources/read/binary",
    blobs(host.base64)
  ),
  fault(
    "resources:media-type:fits-bytes",
    "calls a PNG a JPEG",
    "server/tools/content/image",
    serving.each_entry("tools/call", "content", function(block)
      block.mimeType = "image/jpeg"
    end)
  ),
  fault(AS_LISTED, "counts a size in Base64", SAMPLE, listing_with({ size = #blocks.OF.image.data })),
  fault(AS_LISTED, "lists another type than it reads", SAMPLE, listing_with({ mimeType = "text/html" })),
  fault(
    AS_LISTED,
    "lists a URI that it cannot find again",
    SAMPLE,
    serving.extra_entry(LIST, "resources", function()
      return "notes/a%20b"
    end)
  ),
  fault(
    "resources:template:any-value",
    "decodes a URI before it matches a template",
    "server/resources/read/template",
    reading(function(uri)
      return (uri:gsub("%%2F", "/"))
    end)
  ),
  fault(
    "resources:read:missing-32602",
    "does not match a template to its end",
    MISSING,
    reading(function(uri)
      return (uri:gsub("/data.+", "/data"))
    end)
  ),
  fault(
    "resources:read:missing-32602",
    "overlooks the scheme",
    MISSING,
    reading(function(uri)
      return (uri:gsub("^[^:]*", "test"))
    end)
  ),
  {
    name = "lists a folder that cannot be read, and sizes that are out of date",
    scenario = SAMPLE,
    transport = "stdio",
    apply = function()
      listing_with({ size = 5 })()
      serving.extra_entry(LIST, "resources", function()
        return "folder/"
      end)()
    end,
  },
}
