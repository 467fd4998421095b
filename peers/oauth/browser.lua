-- Stands in for the browser of a program under test: it goes to the authorization endpoint, and follows
-- the redirect back to the program. It goes nowhere but to loopback.
local Recorder = require("harness.lua.trace.recorder")
local bounds = require("native.bounds")
local coroutines = require("harness.lua.core.coroutines")
local fetch = require("peers.oauth.fetch")
local url = require("harness.lua.core.url")

-- A program may open the page before it listens for the redirect.
local ATTEMPTS, PAUSE_MS = 20, 100

---@param address? string
---@return Fetched?
local function visit(address)
  for _ = 1, address and url.is_loopback(address) and ATTEMPTS or 0 do
    ---@cast address string
    local page = fetch(
      Recorder.new({ endless = true }),
      address,
      { timeout_ms = bounds.DEFAULT_TIMEOUT_MS, headers = { ["User-Agent"] = "mcpspar-browser" } }
    )
    if page.channel.server.ended ~= "refused" then
      return page
    end
    coroutines.pause(PAUSE_MS)
  end
end

---@param arguments string[] the last is the address
---@return table
return function(arguments)
  local ok, failure = coroutines.run(function()
    local page = visit(arguments[#arguments])
    visit(page and page.headers.location)
  end)
  return { error = not ok and failure.message or nil }
end
