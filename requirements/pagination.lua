-- Listings that come in pages.
local content = require("requirements.lib.content")
local listings = require("harness.lua.mcp.listings")
local refusals = require("requirements.lib.refusals")

local PAGE = "server/utilities/pagination"
local GUIDELINES = PAGE .. "#implementation-guidelines"
local LISTINGS = values.keys(listings.BY_METHOD)
local FRESH_MS = 5000

requirement "pagination:cursor:stable" {
  level = "SHOULD",
  role = "server",
  statements = { "*/" .. GUIDELINES .. "/1" },
  provoked = true,
  summary = "A cursor gives the same page when it is used again, and an invalid one does the server no harm.",
  reading = "Pages are compared by the names of their entries, and only if the whole listing is unchanged.",
  methods = LISTINGS,
  subject_only = true,
  on_error = function(check, response)
    local request = response.request
    if not request or not refusals.is_sound(request) then
      return
    end
    local walks = response.channel.conversation.declared:walks_of(request.method)
    if not walks then
      return
    end
    local is_next = walks.after[request.params.cursor] == #walks.pages
    -- A cursor may expire, but not before its page can be asked for.
    local is_fresh = is_next and (not request.ms or request.ms - walks.latest.ms < FRESH_MS)
    if is_fresh and values.get(response.error, "code") == protocol.INVALID_PARAMS then
      check:cite(walks.latest):that(false, "the page of the cursor that was just given", response:summary())
    end
  end,
}

requirement "pagination:cursor:invalid-32602" {
  level = "SHOULD",
  role = "server",
  statements = { "*/" .. PAGE .. "#error-handling/1" },
  provoked = true,
  summary = "A cursor that the server never gave out is refused with -32602.",
  reading = "This holds too for a server that gives out no cursors at all.",
  on_flawed = refusals.with({ "unknown-cursor" }, { protocol.INVALID_PARAMS }),
}

requirement "pagination:listing:ends" {
  level = "POLICY",
  profile = "robustness",
  by_default = 3,
  role = "server",
  page = PAGE .. "#response-format",
  provoked = true,
  summary = "Following a listing's cursors never leads back to an earlier page.",
  reading = "A cursor may recur if its pages differ. Outside this profile, a listing without an end "
    .. "leaves the run not judged in full.",
  methods = LISTINGS,
  on_result = function(check, response)
    if values.get(content.walks_at(response), "is_circular") then
      check:that(false, "a last page", "an earlier page again")
    end
  end,
}

requirement "pagination:listing:no-duplicates" {
  level = "POLICY",
  profile = "robustness",
  by_default = 3,
  role = "server",
  page = PAGE .. "#response-format",
  provoked = true,
  summary = "No entry is listed twice, on one page or on two.",
  reading = "A listing may change between its pages, so a duplicate counts only if a second pass has it too.",
  methods = LISTINGS,
  on_result = content.lists_each_once,
}

requirement "pagination:listing:complete" {
  level = "POLICY",
  profile = "robustness",
  by_default = 3,
  role = "server",
  page = PAGE .. "#response-format",
  summary = "Every entry can be reached by following cursors, also through a gateway.",
  reading = "A server that lists the fixture test_first_page has test_last_page too, and a fixture "
    .. "that it serves is on one of its pages.",
}

requirement "pagination:pages:any-size" {
  level = "MUST",
  role = "client",
  statements = { "*/" .. PAGE .. "#pagination-model/1" },
  summary = "A short or empty page does not end a listing, and a long one is not cut.",
  reading = "A client may gather the pages itself, or hand each cursor to the application.",
}

requirement "pagination:pages:followed-to-end" {
  level = "SHOULD",
  role = "client",
  statements = { "*/" .. GUIDELINES .. "/2", "*/server/prompts#implementation-considerations/2" },
  summary = "Each kind of listing reaches the application whole, in one page or several, and ends at the "
    .. "page that has no cursor.",
  reading = "A client may gather the pages itself, or hand each cursor to the application.",
}

requirement "pagination:cursor:opaque" {
  level = "MUST",
  role = "client",
  statements = { "*/" .. GUIDELINES .. "/3" },
  provoked = true,
  summary = "A cursor is sent back exactly as it came, whatever it looks like, and before 2026-07-28 only "
    .. "within its session.",
  methods = LISTINGS,
  subject_only = true,
  on_request = function(check, request)
    local conversation, cursor = request.channel.conversation, request.params.cursor
    local walks = conversation.declared:walks_of(request.method)
    if type(cursor) ~= "string" or cursor == "" or conversation.lacks_response then
      return
    end
    -- A modern client may have a cursor from any time, so an unknown one shows only in place of one that is due.
    local is_given = walks.given:has("", cursor)
    if is_given or walks.unused or conversation.agreed_revision and conversation:is_whole() then
      check:value(
        is_given,
        walks.unused and "the cursor " .. values.show(walks.unused) or "a cursor of this session",
        "cursor",
        cursor
      )
    end
  end,
}

requirement "pagination:cursor:empty-is-followed" {
  level = "MUST",
  role = "client",
  since = "2026-07-28",
  statements = { GUIDELINES .. "/4" },
  summary = "An empty string is a cursor like any other, and does not end a listing.",
}

requirement "pagination:pages:bounded" {
  level = "POLICY",
  profile = "robustness",
  by_default = 3,
  role = "client",
  page = GUIDELINES,
  settings = { most_repeated_pages = 1100 },
  summary = "A client that gathers pages gives up on cursors that go round in a circle.",
  reading = "It may return what it has, or an error. The default leaves room for a limit of 1,000 or 1,024 pages.",
}
