local challenge = require("harness.lua.mcp.oauth.challenge")
local expect = require("tests.lua.expect")
local resource_urls = require("harness.lua.mcp.oauth.resource_urls")
local url = require("harness.lua.core.url")

local tests = {}

function tests.an_origin_has_one_spelling()
  for text, origin in pairs({
    ["HTTP://Example.COM:80/Mcp"] = "http://example.com",
    ["https://example.com:443"] = "https://example.com",
    ["https://example.com:80/?a#b"] = "https://example.com:80",
    ["http://[::1]:3000/mcp"] = "http://[::1]:3000",
  }) do
    expect(url.parse(text).origin, origin, text)
  end
end

function tests.what_two_parsers_might_read_differently_is_no_url()
  for _, text in ipairs({
    "http://a@b/",
    "http:///b",
    "http:/b",
    "ftp://b/",
    "http://b/ c",
    "http://b:99999/",
    "/mcp",
    7,
  }) do
    expect(url.parse(text), nil, text)
  end
end

function tests.only_a_loopback_host_is_loopback()
  for text, is_loopback in pairs({
    ["http://localhost:1/"] = true,
    ["http://[::1]/"] = true,
    ["http://127.0.0.1.example.com/"] = false,
    ["http://localhost@example.com/"] = false,
    ["http://example.com/localhost"] = false,
  }) do
    expect(url.is_loopback(text), is_loopback, text)
  end
end

function tests.a_reference_is_resolved_against_its_base()
  expect(url.split("../post?id=1", "http://example.com/a/b/sse").target, "/a/post?id=1")
  expect(url.split("//other.example/post", "https://example.com/sse").origin, "https://other.example")
end

function tests.a_form_comes_back_as_it_was()
  local fields = { ["a b"] = "&=+%é", scope = "read write" }
  expect(url.query_of(url.with_query("http://example.com/", fields)), fields)
  expect(url.decode_form("a=b+c&empty="), { a = "b c" })
end

function tests.a_resource_covers_whole_segments_of_its_own_origin()
  for identifier, covers in pairs({
    ["https://example.com"] = true,
    ["https://example.com/api/"] = true,
    ["https://example.com/api/mcp"] = true,
    ["https://example.com/ap"] = false,
    ["https://example.com:8443/api"] = false,
  }) do
    expect(resource_urls.covers(identifier, "https://example.com/api/mcp"), covers, identifier)
  end
end

function tests.the_bearer_challenge_is_found_among_others()
  local parameters = { error = 'a "b", c=\\', scope = "read" }
  expect(
    challenge.parse('Basic realm="x", ' .. challenge.format(parameters) .. ", DPoP algs=ES256"),
    parameters
  )
  expect(challenge.parse('Basic realm="Bearer scope=x"'), nil)
end

return tests
