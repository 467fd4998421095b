-- Listing and calling tools.
local content = require("requirements.lib.content")
local refusals = require("requirements.lib.refusals")

local PAGE = "*/server/tools#"
local LONGEST_NAME = 128

---@param response Message
---@return string[]
local function names_in(response)
  local names = {}
  for _, tool in ipairs(values.array(values.get(response.result, "tools"))) do
    local name = values.get(tool, "name")
    names[#names + 1] = type(name) == "string" and name or nil
  end
  return names
end

requirement "tools:capability:declared" {
  level = "MUST",
  role = "server",
  statements = { PAGE .. "capabilities/1" },
  provoked = true,
  summary = "A server that has tools declares the tools capability.",
  reading = "A server without the capability may answer tools/list with an empty list.",
  methods = { "tools/list", "tools/call" },
  subject_only = true,
  on_result = content.declared_rule("tools", { "tools" }, { "content" }),
}

requirement "tools:list:served" {
  level = "MUST",
  role = "server",
  needs = { "tools" },
  statements = { "server/tools#capabilities/2" },
  page = "server/tools#listing-tools",
  provoked = true,
  summary = "A server that declares tools answers tools/list with a list.",
  reading = "Before 2026-07-28 this is said without a keyword.",
  methods = { "tools/list" },
  on_response = refusals.has_method("tools"),
}

requirement "tools:list:same-for-all" {
  level = "MUST",
  role = "server",
  since = "2026-07-28",
  needs = { "tools" },
  statements = { "server/tools#capabilities/3" },
  summary = "The set of tools depends neither on the connection nor on earlier requests.",
  reading = "The set may change over time, so a difference counts only if it can be brought about again.",
}

requirement "tools:list:stable-order" {
  level = "SHOULD",
  role = "server",
  since = "2026-07-28",
  needs = { "tools" },
  statements = { "server/tools#capabilities/4" },
  provoked = true,
  summary = "The same tools are listed in the same order each time.",
  reading = "On stdio that includes the listings of a new process.",
  methods = { "tools/list", "notifications/tools/list_changed" },
  subject_only = true,
  on_result = function(check, response)
    local walks = content.walks_at(response)
    if not (walks and walks.is_whole) then
      return
    end
    local order, earlier = walks:keys(), check.state.order
    if order[2] and earlier and values.same(values.keys(walks.page_of), check.state.set) then
      check:cite(check.state.page):equal(order, earlier, "the order")
    else
      check.state.order, check.state.set, check.state.page =
        order, values.keys(walks.page_of), response:outline()
    end
  end,
  on_notification = function(check)
    check.state.order = nil
  end,
}

requirement "tools:name:well-formed" {
  level = "SHOULD",
  role = "server",
  since = "2025-11-25",
  needs = { "tools" },
  statements = { PAGE .. "tool-names/1", PAGE .. "tool-names/3", PAGE .. "tool-names/4" },
  methods = { "tools/list" },
  summary = "A tool's name is 1 to 128 ASCII letters, digits, underscores, hyphens and dots.",
  on_result = function(check, response)
    for _, name in ipairs(names_in(response)) do
      local is_plain = name ~= "" and #name <= LONGEST_NAME and not name:find("[^%w_.-]")
      check:value(is_plain, "1 to 128 of A-Z, a-z, 0-9, _, - and .", "the tool", name)
    end
  end,
}

requirement "tools:name:unique" {
  level = "SHOULD",
  role = "server",
  since = "2025-11-25",
  needs = { "tools" },
  statements = { PAGE .. "tool-names/5" },
  methods = { "tools/list" },
  summary = "No two tools have the same name.",
  reading = "A listing may change between its pages, so a name on two pages counts only if a second pass has it too.",
  subject_only = true,
  on_result = content.lists_each_once,
}

requirement "tools:name:case-sensitive" {
  level = "SHOULD",
  role = "both",
  since = "2025-11-25",
  statements = { PAGE .. "tool-names/2" },
  provoked = true,
  summary = "Names that differ only in case are different tools.",
  methods = { "tools/call" },
  on_response = function(check, response)
    local request = response.request
    local is_unknown = values.get(request, "flaws", 1, "kind") == "unknown-tool"
    local name = is_unknown and values.get(request, "params", "name")
    for listed in pairs(name and response.channel.conversation.declared.tools or {}) do
      ---@cast name string
      if listed:lower() == name:lower() then
        local has_run = content.is_final(response) and response.body.isError ~= true
        check:that(not has_run, ("an error, since only %s is listed"):format(values.show(listed)), "a result")
      end
    end
  end,
}

requirement "tools:call:unknown-is-protocol-error" {
  level = "SHOULD",
  role = "server",
  needs = { "tools" },
  page = "server/tools#error-handling",
  provoked = true,
  summary = "A call of a tool that the server does not have gets a JSON-RPC error.",
  reading = "The page says this without a keyword, so a result with isError only warns. Any code will do. A "
    .. "server that overlooks the name would run a tool, so this is tried only on a fixture server, or if "
    .. "--call names every tool.",
  on_flawed = refusals.on({ "unknown-tool" }, function(check, outcome)
    -- A tool that is not listed may exist and fail, but would hardly say its own name.
    local names_it = outcome.ok and outcome.response.raw:find(outcome.request.params.name, 1, true)
    if not outcome.flaw.is_doubtful or outcome.error or names_it then
      refusals.demand(check, outcome, outcome.error, "an error")
    end
  end),
}

requirement "tools:call:malformed-is-protocol-error" {
  level = "SHOULD",
  role = "server",
  since = "2025-11-25",
  needs = { "tools" },
  page = "server/tools#error-handling",
  provoked = true,
  summary = "A call without a name, or whose arguments are no object, gets a JSON-RPC error.",
  reading = "The page says this without a keyword, so it only warns. Any code will do, and so will HTTP status 400.",
  on_flawed = refusals.on({ "malformed-call" }, function(check, outcome)
    refusals.demand(check, outcome, outcome.error or outcome.status == 400, "an error")
  end),
}

requirement "tools:call:validates-arguments" {
  level = "MUST",
  role = "server",
  needs = { "tools" },
  statements = { PAGE .. "security-considerations/1" },
  provoked = true,
  summary = "A call that lacks a required argument, or has one of the wrong type, does not succeed.",
  partial = "Limits and choices of values, access control, rate limits and sanitizing.",
  reading = "A JSON-RPC error will do, and so will a result with isError. Values that could be converted, such as "
    .. '"5" for 5, are not tried.',
  on_flawed = refusals.on({ "bad-arguments" }, function(check, outcome)
    local result = values.object(outcome.result)
    local is_undecided = result.resultType == "input_required" or result.resultType == "task" or result.task
    local is_refused = outcome.is_refused or result.isError == true
    if not is_undecided and (outcome.control or not is_refused) then
      refusals.demand(check, outcome, is_refused, "an error")
    end
  end),
}

requirement "tools:call:applies-whole-schema" {
  added = 3,
  level = "POLICY",
  profile = "robustness",
  by_default = 3,
  warns = true,
  role = "server",
  since = "2025-11-25",
  needs = { "tools" },
  page = "server/tools#security-considerations",
  summary = "A call does not succeed if its arguments break an enum, a condition or additionalProperties.",
  reading = "This is tried on the fixture json_schema_2020_12_tool. A server may mend such arguments, as by "
    .. "dropping one, so this only warns.",
}

requirement "tools:call:failure-in-result" {
  level = "SHOULD",
  role = "server",
  needs = { "tools" },
  page = "server/tools#error-handling",
  summary = "A tool that fails says so with isError in its result, not with a JSON-RPC error.",
}

requirement "tools:host:annotations-distrusted" {
  level = "MUST",
  role = "client",
  since = "2025-03-26",
  statements = { PAGE .. "tool/2" },
  summary = "A tool's annotations are not trusted unless its server is.",
  unobservable = "What a host trusts shows only in its own decisions.",
}

requirement "tools:host:user-in-control" {
  level = "SHOULD",
  role = "client",
  statements = {
    PAGE .. "user-interaction-model/1",
    PAGE .. "user-interaction-model/2",
    PAGE .. "security-considerations/2",
  },
  summary = "The user sees which tools are offered and called, and with what, and can refuse a call.",
  unobservable = "Only the user interface and the host's logs show it. Validation, references and timeouts have "
    .. "requirements of their own.",
}

requirement "tools:host:failures-reach-model" {
  level = "SHOULD",
  role = "client",
  since = "2025-11-25",
  statements = { PAGE .. "error-handling/1" },
  summary = "A tool's own errors are shown to the model.",
  unobservable = "What a host tells its model is not on the wire.",
}

requirement "tools:host:servers-kept-apart" {
  level = "SHOULD",
  role = "client",
  since = "2026-07-28",
  statements = { "server/tools#tool-names/6", "server/tools#tool-names/7" },
  summary = "Tools of the same name on different servers are told apart, and not by the servers' own names.",
  unobservable = "The combined list is inside the host.",
}
