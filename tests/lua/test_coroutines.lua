local coroutines = require("harness.lua.core.coroutines")
local expect = require("tests.lua.expect")

local tests = {}

function tests.a_wait_ends_with_what_another_coroutine_brings_about()
  coroutines.reset()
  local box, got = {}, nil
  assert(coroutines.run(function()
    coroutines.spawn(function()
      box.value = "brought"
    end)
    got = coroutines.wait(function()
      return box.value
    end)
  end))
  expect(got, "brought")
end

function tests.an_error_in_any_coroutine_ends_the_run()
  coroutines.reset()
  local ok, failure = coroutines.run(function()
    coroutines.spawn(function()
      error("beside", 0)
    end)
    coroutines.wait(function() end)
  end)
  expect({ ok, failure.message }, { false, "beside" })
end

function tests.once_expired_a_timed_wait_gives_nothing_at_once()
  coroutines.reset()
  local got = "unset"
  assert(coroutines.run(function()
    coroutines.expire()
    got = coroutines.wait(function() end, 3600 * 1000)
  end))
  expect(got, nil)
end

function tests.durations_grow_with_a_longer_timeout_and_never_shrink()
  coroutines.pace(10000)
  expect(coroutines.scaled(100), 200)
  coroutines.pace(1000)
  expect(coroutines.scaled(100), 100)
end

return tests
