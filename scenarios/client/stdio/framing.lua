local work = require("scenarios.lib.work")

local NOTICE = '{"jsonrpc":"2.0","method":"notifications/mcpspar/notice"}\n'

---Each gives the writes that carry the response. No write ends between it and its line end, since a
---reader may go on as soon as the JSON is whole.
---@type (fun(text: string): string[])[]
local SPELLINGS = {
  function(text)
    return { NOTICE .. text .. "\n" .. NOTICE }
  end,
  function(text)
    local at = assert(text:find("\u{1F426}", 1, true))
    return { text:sub(1, 1), text:sub(2, at), text:sub(at + 1, at + 1), text:sub(at + 2) .. "\n" }
  end,
  function(text)
    return { " \t" .. text:gsub('":', '" : ') .. " \r\n" }
  end,
  function(text)
    return { text:gsub("\u{1F426}", "\\ud83d\\udc26"):gsub("/", "\\/") .. "\n" }
  end,
}

---@param text string
---@return string[] writes of which the first ends with the beginning of a further line
local function after_whole_line(text)
  return { NOTICE .. text:sub(1, 1), text:sub(2) .. "\n" }
end

return scenario {
  title = "Responses are written in pieces, with other messages, and with every legal spelling of JSON",
  since = "2024-11-05",
  transport = "stdio",
  checks = { "stdio:framing:reads-any-spelling" },
  run = function(t)
    local server = t:server()
    local connection = work.begin(t, server)

    for _, spell in ipairs(values.join(SPELLINGS, t:catalogue_has(3) and { after_whole_line })) do
      local called = work.call_answered_by(t, server, connection, function(call, text)
        for _, piece in ipairs(spell(text)) do
          call.stdio:write(piece)
          t:pause(2)
        end
      end)
      t:check("stdio:framing:reads-any-spelling"):received(called, work.AWKWARD_RESULT)
      if not called.ok then
        return
      end
    end
  end,
}
