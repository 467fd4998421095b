-- The entry point for the engine: one job in, one answer out.
local bounds = require("native.bounds")
local coroutines = require("harness.lua.core.coroutines")
local errors = require("harness.lua.core.errors")
local limits = require("harness.lua.core.limits")

---What detection found. The members by revision are there for each one that it speaks.
---@class Subject
---@field name string
---@field version string
---@field revisions string[]
---@field unsurveyed? string[] the revisions that were not tried, and that it may speak too
---@field transports string[]
---@field features table<string, string[]>
---@field measured? table<string, table<string, Measured>> of a program with no driver, by transport and revision
---@field locked? { presumed: string[] } it answered only with 401; these revisions are taken for granted
---@field upstream? Subject what a gateway speaks as a client
---@field capabilities? table<string, table> a server's
---@field fixtures? table<string, string[]> the fixture tools and prompts that may be used
---@field stand_ins? table<string, table<string, StandInListing>> those that it lists, by role

---@class Run
---@field name string
---@field file? string
---@field case? string
---@field revision string
---@field transport "http"|"stdio"
---@field transcript? string under `out`

---As harness/run/job.c writes it. What is false, 0 or unset is absent.
---@class Job
---@field job string the module in this folder that does it, such as "play" or "server.token"
---@field files string[] the user's Lua files
---@field role SubjectRole
---@field program string this executable
---@field command string[]
---@field url? string
---@field urls? string[] those of its replicas, of which `url` is the first
---@field is_alone? boolean no other scenario is being played
---@field start? string the shell command of --start
---@field headers string[]
---@field origins string[] those that may be contacted, beside the URL's
---@field issuer? TrustedIssuer
---@field transports string[] those that the user chose
---@field chosen_revisions? string[] likewise
---@field circumstances? "together"|"each"|"all"|"none"
---@field is_in_full? boolean further steps are taken at every revision
---@field sample? integer for selftest
---@field profiles string[]
---@field keep_secrets? boolean
---@field fixtures? boolean
---@field verbose? boolean
---@field timeout_ms number
---@field startup_ms number
---@field subject Subject
---@field client? Subject of a matrix, whose subject is the server
---@field driver? string[] that client's command
---@field run Run
---@field shrinking? Shrinking
---@field choices? ChoiceList what a generated conversation is to be made from, in place of its seed
---@field played? Played what that came to
---@field fresh_process? boolean the run may not use a server process that an earlier one left
---@field catalogue? integer the version that is pinned
---@field kept? KeptDriver|KeptServer what the worker's previous job left running
---@field revisions? string[] the only ones that detection need look for
---@field calls string[] the tools that the user allows, as NAME or NAME=JSON
---@field call_read_only? boolean
---@field tools? string the file that has the next
---@field own_tools? OwnTools
---@field mcp_config? string
---@field mcp_server? string
---@field lacks_variables? boolean those of that file need not be set
---@field secrets? string[] to mask, whatever names they go by
---@field entries table[] of the user's, to be read or to be written as a project's file
---@field excluded string[] globs of the resources and prompts that may not be used
---@field keep_content? boolean
---@field settings table<string, number> those that the user changed
---@field hung? string[] the methods that the subject has hung on
---@field waits? Waits what has come of its waits so far
---@field official_driver? boolean
---@field host? boolean the command is a program with no driver
---@field texts string[] to mask, or the names of the scenarios for a host that a person works
---@field scratch? string a folder for the files that such a program is given
---@field out? string the folder for reports
---@field format string that of standard output
---@field port? integer where to listen, if not on stdio
---@field inject? string the proxy's script
---@field recordings string[]
---@field processes? integer how many may check those at once
---@field transcript? string of a live capture, under the folder for reports
---@field scenario_file string that a replay is saved as

---@param job Job
---@return table
return function(job)
  coroutines.reset()
  coroutines.pace(job.timeout_ms)
  limits.choose(job.settings)
  local has_files = job.files and job.files[1]
  if job.inject or has_files then
    bounds.watch_for_loops(limits.get("limit_script_ms"))
  end
  local undo = has_files
    and job.job == "play"
    and not job.run.file
    and require("harness.lua.scenario.isolation")()
  local ok, answer = errors.try(require("harness.lua.commands." .. job.job), job)
  answer = ok and answer or { error = answer.message }
  answer.needs_new_state = has_files and not (undo and undo()) or nil
  return answer
end
