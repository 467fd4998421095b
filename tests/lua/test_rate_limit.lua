local expect = require("tests.lua.expect")
local is_rate_limit = require("harness.lua.mcp.is_rate_limit")

local tests = {}

function tests.a_limit_is_known_by_its_message_or_its_data()
  expect(is_rate_limit({ code = -32000, message = "Rate limit exceeded" }), true)
  expect(is_rate_limit({ code = 4290, message = "Too many completion requests" }, { name = "a" }), true)
  expect(is_rate_limit({ code = -32603, message = "Later", data = { retryAfterMs = 5 } }), true)
end

function tests.an_error_about_the_request_is_no_limit()
  expect(is_rate_limit({ code = -32602, message = "Missing argument: rate_limit" }), false)
  expect(
    is_rate_limit({ code = -32603, message = "throttle_report failed" }, { name = "throttle_report" }),
    false
  )
  expect(is_rate_limit({ code = -32600, message = "The body is over the limit" }), false)
  expect(is_rate_limit("rate limit"), false)
end

return tests
