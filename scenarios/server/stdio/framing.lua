local probes = require("scenarios.lib.probes")
local traffic = require("scenarios.lib.traffic")

local NOTE = "\u{1F426} \u{85}\u{2028}\u{2029}"

---Each gives the writes that carry two messages. No write ends between a message and its line end,
---since a reader may answer as soon as the JSON is whole.
---@type table<string, fun(first: string, second: string): string[]>
local SPELLINGS = {
  ["in one write"] = function(first, second)
    return { first .. "\n" .. second .. "\n" }
  end,
  ["cut inside a character and inside a message"] = function(first, second)
    local at = assert(first:find(NOTE, 1, true)) + 1
    return { first:sub(1, at), first:sub(at + 1) .. "\n" .. second:sub(1, 1), second:sub(2) .. "\n" }
  end,
  ["with white space and CRLF"] = function(first, second)
    return { " \t" .. first:gsub('":', '" : ') .. " \r\n", second .. "\r\n" }
  end,
  ["with escapes"] = function(first, second)
    return { first:gsub("/", "\\/") .. "\n", second:gsub('"method"', '"\\u006dethod"') .. "\n" }
  end,
}

return scenario {
  title = "Requests are written in pieces, several at once, and with every legal spelling of JSON",
  since = "2024-11-05",
  transport = "stdio",
  checks = { "stdio:framing:reads-any-spelling" },
  run = function(t)
    local client = t:client()
    local control = t:control(probes.follow_up(client))
    local function request()
      local message = traffic.simplest_message(client, { _meta = { ["com.example/note"] = NOTE } })
      -- The cut is then inside the id, whose echo shows whether the character was put together again.
      return values.merge(message, { id = t:catalogue_has(3) and NOTE .. message.id or nil })
    end

    for _, spelling in ipairs(values.keys(SPELLINGS)) do
      local first, second = request(), request()
      local calls = client.link:write_in_pieces(SPELLINGS[spelling](json.encode(first), json.encode(second)))
      for _, call in ipairs(calls) do
        t:check("stdio:framing:reads-any-spelling", control):succeeded(call:wait(), "a request " .. spelling)
        if not call.ok then
          return
        end
      end
    end
  end,
}
