-- The "matrix.plan" job: the cells of one client and one server, one for each era.
local json = require("native.json")
local protocol = require("harness.lua.mcp.protocol")
local values = require("harness.lua.core.values")

---@param job Job
---@param revisions string[] those of an era, newest first
---@return string? revision the one that the two would agree on
---@return string? reason why there is no tour
local function meet(job, revisions)
  local client, server = assert(job.client), job.subject
  local function spoken_by(one, other)
    return values.filter(revisions, function(revision)
      return values.has(one.revisions, revision) and values.has((other or one).revisions, revision)
    end)[1]
  end
  local revision, era, transport =
    spoken_by(client, server), protocol.revision(revisions[1]).era, job.url and "http" or "stdio"
  if not revision then
    local lacking = not spoken_by(client)
        and (spoken_by(server) and "the client speaks no" or "neither speaks a")
      or not spoken_by(server) and "the server speaks no"
      or "they have no common"
    return nil, ("%s %s revision"):format(lacking, era)
  elseif not values.has(client.transports, transport) then
    return revision, "the client does not have the transport " .. transport
  end
  local features = client.features[revision]
  if values.has(server.features[revision], "http-sse") and not values.has(features, "http-sse") then
    return revision, "the server speaks only HTTP+SSE, and the client does not"
  elseif era == "legacy" and not values.has(features, "mode-legacy") then
    local prefers_modern = protocol.is_modern(client.revisions[1]) and protocol.is_modern(server.revisions[1])
    return revision,
      prefers_modern and "both speak a modern revision, and the client cannot be told not to" or nil
  end
  return revision
end

---@param job Job
---@return table
return function(job)
  local cells = json.array()
  for _, revisions in ipairs({ protocol.MODERN_REVISIONS, protocol.LEGACY_REVISIONS }) do
    local cell = { era = protocol.revision(revisions[1]).era }
    if job.client and job.subject then
      cell.revision, cell.reason = meet(job, revisions)
      cell.verdict = cell.reason and "not-applicable"
    else
      cell.reason = ("the %s could not be judged"):format(job.client and "server" or "client")
    end
    local is_chosen = not values.get(job.chosen_revisions, 1)
    for _, revision in ipairs(cell.revision and { cell.revision } or revisions) do
      is_chosen = is_chosen or values.has(job.chosen_revisions, revision)
    end
    cells[#cells + 1] = is_chosen and cell or nil
  end
  return { cells = cells }
end
