local expect = require("tests.lua.expect")
local syntax = require("harness.lua.mcp.syntax")

local GRAMMARS = {
  is_base64 = {
    valid = { "", "YQ==", "YWI=", "+/+/" },
    invalid = { "YQ", "YQ==\n", "-_-_", "Y===", "YQ==YQ==", 7 },
  },
  is_media_type = {
    valid = { "text/plain", "image/svg+xml", "text/html; charset=utf-8" },
    invalid = { "text", "text/", "/plain", "text/plain extra", 7 },
  },
  is_uri = {
    valid = { "file:///a%20b", "urn:x:y", "http://[::1]:80/?q#f", "test://user@host" },
    invalid = { "/relative", "file:///a b", "http://host/%2", "http://host:port/", "a:#b#c", 7 },
  },
}

local tests = {}

for name, examples in pairs(GRAMMARS) do
  tests[name] = function()
    for kind, texts in pairs(examples) do
      for _, text in ipairs(texts) do
        expect(syntax[name](text) and "valid" or "invalid", kind, text)
      end
    end
  end
end

return tests
