-- Where mutations take hold of the reference client's OAuth.
local Agent = require("peers.reference.oauth.agent")
local edits = require("peers.reference.faults.edits")
local grants = require("peers.reference.oauth.grants")

local oauth = {}

---A mutation, in few words.
---@param requirement? string without "auth:"; nil for a legal variant
---@param scenario string|string[] under the role's auth folder
---@param role Role
---@return fun(name: string, apply: fun(), more?: table): Mutation
local function mutation(requirement, scenario, role)
  return function(name, apply, more)
    local fields = more or {}
    fields.name, fields.apply, fields.transport = name, apply, "http"
    fields.requirement, fields.scenario = requirement and "auth:" .. requirement, {}
    for i, part in ipairs(type(scenario) == "table" and scenario or { scenario }) do
      fields.scenario[i] = role .. "/auth/" .. part
    end
    fields.protected = role == "server" or nil
    return fields
  end
end

---@param requirement? string
---@param scenario string|string[]
function oauth.client(requirement, scenario)
  return mutation(requirement, scenario, "client")
end

---@param requirement? string
---@param scenario string|string[]
function oauth.server(requirement, scenario)
  return mutation(requirement, scenario, "server")
end

---@param owner table
---@param name string
---@param value any what that function is to return
---@return fun()
function oauth.always(owner, name, value)
  return edits.wrapping(owner, name, function()
    return value
  end)
end

---@param owner table
---@param name string
---@param edit fun(result: any, ...: any): any changes the result in place, or returns another
---@return fun()
function oauth.result_of(owner, name, edit)
  return edits.wrapping(owner, name, function(original, ...)
    local result = original(...)
    return edit(result, ...) or result
  end)
end

---@param edit fun(query: table, agent: Agent)
---@return fun()
function oauth.authorization_request(edit)
  return edits.wrapping(grants, "browse", function(original, agent, query)
    edit(query, agent)
    return original(agent, query)
  end)
end

---@param edit fun(form: table, agent: Agent)
---@return fun()
function oauth.token_request(edit)
  return edits.wrapping(Agent, "post", function(original, agent, address, form, authorization)
    edit(form, agent)
    return original(agent, address, form, authorization)
  end)
end

---@param name string
---@param value? string
---@return fun()
function oauth.authorizes_with(name, value)
  return oauth.authorization_request(function(query)
    query[name] = value
  end)
end

---@param grant_type string a part of it
---@param name string
---@param value? string
---@return fun()
function oauth.redeems_with(grant_type, name, value)
  return oauth.token_request(function(form)
    if form.grant_type:find(grant_type, 1, true) then
      form[name] = value
    end
  end)
end

---@param ... fun()
---@return fun()
function oauth.all(...)
  local parts = { ... }
  return function()
    for _, apply in ipairs(parts) do
      apply()
    end
  end
end

return oauth
