-- Finding what a server may complete.
local protocol = require("harness.lua.mcp.protocol")
local samples = require("scenarios.lib.samples")
local values = require("harness.lua.core.values")
local walks = require("scenarios.lib.walks")

local completions = {}

local MOST_OF_A_KIND = 4

---Asks for the first argument of some prompts and templates, from nothing typed.
---@param t Context
---@return Client
---@return Call[] calls at least one
---@return table[] entries the prompt or the template of each
function completions.try(t)
  local offers, is_declarable = t.capabilities, protocol.revision(t.revision).completions_capability
  if is_declarable and not offers.completions then
    t:not_applicable("the server does not declare completions")
  end
  local client, calls, asked = t:client(), {}, {}
  local function complete(capability, method, make)
    local entries = offers[capability] and walks.follow(client, method).entries or {}
    for _, entry in ipairs({ table.unpack(values.filter(entries, make), 1, MOST_OF_A_KIND) }) do
      table.insert(asked, entry)
      table.insert(calls, client:request("completion/complete", make(entry)))
    end
  end
  complete("prompts", "prompts/list", samples.complete_prompt)
  complete("resources", "resources/templates/list", samples.complete_template)

  if not calls[1] then
    t:skip("needs a prompt with an argument, or a resource template")
  elseif not is_declarable and values.get(calls[1].error, "code") == protocol.METHOD_NOT_FOUND then
    t:not_applicable("the server does not complete arguments")
  end
  return client, calls, asked
end

return completions
