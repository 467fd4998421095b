-- Starts a program that has no driver, with the scripted server in the place of each placeholder.
local coroutines = require("harness.lua.core.coroutines")
local errors = require("harness.lua.core.errors")
local event_loop = require("native.io")
local host = require("native.host")
local json = require("native.json")
local values = require("harness.lua.core.values")

local SIGTERM = 15
local TURN_POLL_MS = 20
-- What a program runs to show a page to its user. One with an xdg-open of its own comes to $BROWSER if the
-- desktop is a generic one, and xdg-mime names nothing.
local OPENERS = { "xdg-mime", "open", "xdg-open" }

---@class Process
---@field exit? Event
---@field stop fun()

local launch = {}

---@param job Job
---@param name string
---@return string path
local function in_scratch(job, name)
  if not job.scratch then
    errors.raise({ message = "cannot make a folder under $TMPDIR or /tmp" })
  end
  return job.scratch .. "/" .. name
end

---@param job Job
---@param name string
---@param words string[]
---@param passes_on? boolean its own arguments follow the words
---@return string path of an executable that runs the words
function launch.executable(job, name, words, passes_on)
  local quoted = {}
  for i, word in ipairs(words) do
    quoted[i] = "'" .. word:gsub("'", [['\'']]) .. "'"
  end
  local path = in_scratch(job, name)
  host.write_file(
    path,
    ("#!/bin/sh\nexec %s%s\n"):format(table.concat(quoted, " "), passes_on and ' "$@"' or ""),
    true
  )
  return path
end

---@param server Server|{ url: string }
---@param command? string
---@return string text of a file that names the server, as most hosts read it
function launch.config(server, command)
  local entry = command and { type = "stdio", command = command, args = json.array() }
    or { type = server.sse and server.era == "legacy" and "sse" or "http", url = server.url }
  return json.encode({ mcpServers = { mcpspar = entry } })
end

---@param command string[]
---@return string[] transports those that its placeholders can stand for
function launch.transports(command)
  local text = table.concat(command, " ")
  return values.filter({ "http", "stdio" }, function(transport)
    return text:find(transport == "http" and "{url}" or "{command}", 1, true)
      or text:find("{config}", 1, true)
  end)
end

---@param job Job
---@param server Server
---@return string[] argv
function launch.filled_in(job, server)
  local port = server.url and server.url:match(":(%d+)/") or server.argv[#server.argv]
  local command = server.argv and launch.executable(job, "server-" .. port, server.argv)
  local meanings =
    { url = server.url or "", command = command or "", config = in_scratch(job, port .. ".json") }
  host.write_file(meanings.config, launch.config(server, command) .. "\n")
  local argv = {}
  for i, word in ipairs(job.command) do
    argv[i] = word:gsub("{(%l+)}", meanings)
  end
  return argv
end

---A program that authorizes would open hundreds of pages in the user's browser. It gets a stand-in.
---@param job Job
---@return string[] argv that runs what follows it
local function with_own_browser(job)
  local path = in_scratch(job, OPENERS[#OPENERS])
  -- Detection makes them, before there are other workers that could be running one.
  if not os.rename(path, path) then
    for _, name in ipairs(OPENERS) do
      launch.executable(job, name, { job.program, "internal", "browser" }, true)
    end
    host.write_file(in_scratch(job, "turn"), "")
  end
  local search_path = ("PATH=%s:%s"):format(job.scratch, os.getenv("PATH") or "/usr/bin:/bin")
  return { "env", "BROWSER=" .. path, "XDG_CURRENT_DESKTOP=X-Generic", search_path }
end

---Waits until no other worker runs the program in a scenario that takes turns.
---@param job Job
---@return fun() give_back
function launch.take_turn(job)
  local free, taken = in_scratch(job, "turn"), in_scratch(job, "turn-taken")
  while not os.rename(free, taken) do
    coroutines.pause(TURN_POLL_MS)
  end
  return function()
    os.rename(taken, free)
  end
end

---@param t Context
---@param words string[]
---@return Process
function launch.start(t, words)
  local argv = with_own_browser(t.job)
  local handle, cause = event_loop.spawn(table.move(words, 1, #words, #argv + 1, argv))
  if not handle then
    errors.raise({ message = "the program cannot be run: " .. cause })
  end
  ---@cast handle integer
  local process = {}
  function process.stop()
    -- Closing alone would first give it time to notice the end of its input.
    event_loop.kill(handle, SIGTERM)
    coroutines.close(handle)
  end
  coroutines.watch(handle, function(event)
    if event.type == "data" or event.type == "stderr" then
      t.recorder:stderr(event.data)
    elseif event.type == "exit" then
      process.exit = t.recorder:exit(event.number)
    end
  end)
  return process
end

return launch
