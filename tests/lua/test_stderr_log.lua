local StderrLog = require("harness.lua.trace.stderr_log")
local expect = require("tests.lua.expect")

local tests = {}

---Each step is a message of the client's, by its event, or what the server then writes.
local function log_of(...)
  local log = StderrLog.new("server")
  for _, step in ipairs({ ... }) do
    if type(step) == "number" then
      log:message({ from = "client", seq = step, channel = {} })
    else
      log:write(step)
    end
  end
  return log
end

local function exchange(seq)
  return { { seq = seq, from = "client", raw = "{}" }, { seq = seq + 1, from = "server", raw = "{}" } }
end

function tests.an_exchange_has_what_was_written_until_the_next_message()
  local log = log_of("banner\n", 10, "one\n", "two\n", 20, 30, "three\n")
  expect(
    { log:around(exchange(10)), log:around(exchange(20)), log:around(exchange(30)) },
    { "one\ntwo\n", "", "three\n" }
  )
end

function tests.a_line_is_not_cut_by_a_message()
  local log = log_of(10, "token=abc", 20, "def", "ghi\nnext\n")
  expect({ log:around(exchange(10)), log:around(exchange(20)) }, { "token=abcdefghi\n", "next\n" })
end

function tests.much_output_keeps_whole_lines_from_both_ends()
  local line = ("x"):rep(999) .. "\n"
  expect(log_of(10, line:rep(9)):around(exchange(10)), line .. "...\n" .. line:rep(3))
end

return tests
