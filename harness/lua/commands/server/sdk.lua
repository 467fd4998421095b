-- The "server.sdk" job: finds which of the known SDKs a server is built on. It follows the scenarios, so
-- that its probes can change no verdict.
local Context = require("harness.lua.scenario.context")
local Recorder = require("harness.lua.trace.recorder")
local coroutines = require("harness.lua.core.coroutines")
local json = require("native.json")
local known_sdks = require("harness.lua.commands.server.known_sdks")
local listings = require("harness.lua.mcp.listings")
local protocol = require("harness.lua.mcp.protocol")
local values = require("harness.lua.core.values")

---@param t Context
---@return table<string, string> answers the bytes of each, up to the first probe that got none
local function probe(t)
  local client, answers = t:client({ handshake = false }), {}
  ---@param name string
  ---@param call Call
  ---@return string?
  local function note(name, call)
    answers[name] = call.response and call.response.raw
    return answers[name]
  end
  local greeting = protocol.is_modern(t.revision) and client:request("server/discover") or client:initialize()
  local listing = values.filter(listings.ALL, function(listing)
    return values.get(greeting.result, "capabilities", listing.capability)
  end)[1]
  if
    note("greeting", greeting)
    and listing
    and note("listing", client:request(listing.method))
    and note("unknown_method", client:request("mcpspar/unknown"))
  then
    note("wrong_cursor", client:request(listing.method, { cursor = 1 }))
  end
  return answers
end

---@param sdk KnownSdk
---@param answers table<string, string>
---@return boolean
local function is_built_on(sdk, answers)
  for _, sign in ipairs(sdk.signs) do
    local answer = answers[sign.probe]
    if
      not answer
      or sign.has and not answer:find(sign.has, 1, true)
      or sign.lacks and answer:find(sign.lacks, 1, true)
    then
      return false
    end
  end
  return true
end

---@param job Job
---@return table
return function(job)
  local spoken = job.subject.revisions
  local revision = values.filter(spoken, function(name)
    return not protocol.is_modern(name)
  end)[1] or spoken[1]
  local recorder, answers = Recorder.new({ revision = revision, job = job }), {}
  -- A server that cannot be probed is of no known SDK.
  coroutines.run(function()
    answers = probe(Context.new(job, recorder, revision, job.url and "http" or "stdio"))
  end)
  local sdk = { parts = json.array() }
  for _, known in ipairs(known_sdks) do
    if is_built_on(known, answers) then
      sdk.name, sdk.parts[#sdk.parts + 1] = sdk.name or known.name, known.id
    end
  end
  return { subject = { sdk = sdk.name and sdk } }
end
