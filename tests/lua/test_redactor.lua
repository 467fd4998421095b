local Redactor = require("harness.lua.trace.redactor")
local expect = require("tests.lua.expect")
local json = require("native.json")

local SECRET = "s3cr3t-0123456789abcdef"
local tests = {}

local function shown(text)
  return (text:gsub("%[redacted:%w+%]", "*"))
end

function tests.a_named_secret_is_masked_at_any_depth_of_quoting()
  local text = json.encode({ access_token = SECRET .. '"\\' })
  local masked = json.encode({ access_token = "*" })
  for _ = 1, 3 do
    expect(shown(Redactor.new():scrub(text)), masked)
    text, masked = json.encode({ text = text }), json.encode({ text = masked })
  end
end

function tests.a_query_keeps_its_other_parameters()
  local masked = Redactor.new():scrub(("/cb?code=%s&state=1&client_secret=%s"):format(SECRET, SECRET))
  expect(shown(masked), "/cb?code=*&state=1&client_secret=*")
end

function tests.a_headers_value_is_masked_wherever_it_turns_up_later()
  local redactor = Redactor.new()
  local head = redactor:scrub_head(("POST / HTTP/1.1\r\nAuthorization: Bearer %s\r\n\r\n"):format(SECRET))
  expect(shown(head), "POST / HTTP/1.1\r\nAuthorization: Bearer *\r\n\r\n")
  expect(redactor:scrub("bad " .. SECRET), "bad " .. head:match("%b[]"))
end

function tests.a_name_is_found_in_any_case_and_spelling()
  for _, name in ipairs({ "TOKEN", "X-Api-Key", "Code-Verifier", "key_PEM", "X-Sig", "PAT", "x-Jwt" }) do
    local head = Redactor.new():scrub_head(("GET / HTTP/1.1\r\n%s: %s\r\n\r\n"):format(name, SECRET))
    expect(shown(head), ("GET / HTTP/1.1\r\n%s: *\r\n\r\n"):format(name))
  end
  local own = Redactor.new({ "X-Own: short" }):scrub_head("GET / HTTP/1.1\r\nx-own: short\r\n\r\n")
  expect(shown(own), "GET / HTTP/1.1\r\nx-own: *\r\n\r\n")
  expect(shown(Redactor.new():scrub("\0PassWord=" .. SECRET)), "\0PassWord=*")
  expect(shown(Redactor.new():scrub("ftp://me:pw@")), "ftp://me:*@")
end

function tests.masks_are_equal_only_for_equal_secrets_and_are_not_masked_again()
  local redactor = Redactor.new()
  local one = redactor:scrub({ password = SECRET })
  expect(redactor:scrub({ password = SECRET }), one)
  expect(redactor:scrub({ password = SECRET .. "x" }).password == one.password, false)
  expect(redactor:scrub(one), one)
end

function tests.the_protocols_own_tokens_and_codes_stay()
  local text = '{"progressToken":"0123456789abcdef","code":-32601,"url":"/?code=404"}'
  expect(Redactor.new():scrub(text), text)
end

return tests
