local values = require("harness.lua.core.values")

---Raises an error unless the two are the same JSON value.
return function(observed, expected, label)
  if not values.same(observed, expected) then
    local words = "%sexpected %s, observed %s"
    error(
      words:format(label and label .. ": " or "", values.show(expected, 2000), values.show(observed, 2000)),
      2
    )
  end
end
