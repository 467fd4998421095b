-- What the reference client does beyond single requests: the files in peers/reference/layers/, each
-- wrapped around those of a higher rank.
local host = require("native.host")

---A hook gets the application, then `proceed`, and then what `proceed` takes.
---@class Layer
---@field rank integer
---@field features? string[] for the driver to announce
---@field commands? table<string, fun(application: Application, command: table): Report>
---@field connect? fun(application: Application, proceed: fun(): Report): Report
---@field request? fun(application: Application, proceed: (fun(command: table): Report), command: table): Report
---@field transmit? fun(application: Application, proceed: function, message: table, bend?: Bend): Call
---@field receive? fun(application: Application, proceed: fun(message: Message), message: Message)
---@field close? fun(application: Application, proceed: fun())

local layers = {}

---@type Layer[]
layers.all = {}
for i, path in ipairs(host.files("peers/reference/layers/")) do
  layers.all[i] = require((path:sub(1, -#".lua" - 1):gsub("/", ".")))
end
table.sort(layers.all, function(a, b)
  return a.rank < b.rank
end)

---@generic F: function
---@param hook "connect"|"request"|"transmit"|"receive"|"close"
---@param application Application
---@param innermost F
---@return F
function layers.around(hook, application, innermost)
  local outermost = innermost
  for i = #layers.all, 1, -1 do
    local wrapper, proceed = layers.all[i][hook], outermost
    outermost = wrapper and function(...)
      return wrapper(application, proceed, ...)
    end or proceed
  end
  return outermost
end

return layers
