local expect = require("tests.lua.expect")
local host = require("native.host")
local inflate = require("native.inflate")

local tests = {}

local GZIP, DEFLATE =
  host.unbase64("H4sIAAAAAAACA8tIzcnJBwCGphA2BQAAAA=="), host.unbase64("eJzLSM3JyQcABiwCFQ==")
local MILLION_ZEROS_TWICE = host.unbase64("eNqruPX2ICMjAwNDk8L/9XkeDiDmKBgFo2CIg/VszooMjAA0NQdk")

function tests.each_coding_is_undone_a_byte_at_a_time()
  for coded, plain in pairs({ [GZIP] = "hello", [DEFLATE] = "hello", [GZIP .. GZIP] = "hellohello" }) do
    local inflater = inflate.new()
    local decoded = coded:gsub(".", function(byte)
      return (inflater:feed(byte, 100))
    end)
    expect(decoded, plain)
  end
end

function tests.plain_text_is_refused()
  expect(inflate.new():feed('{"jsonrpc":"2.0"}', 100), nil)
end

function tests.it_stops_soon_after_its_bound()
  local coded = assert(inflate.new():feed(MILLION_ZEROS_TWICE, 1e4))
  expect(#assert(inflate.new():feed(coded, 1e7)), 1000000)
  expect(#assert(inflate.new():feed(coded, 10)) < 100000, true)
end

return tests
