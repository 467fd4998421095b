-- Request ids that are legal, and awkward all the same.

local ids = {}

---Those that careless code takes for absent, or changes on the way.
ids.AWKWARD =
  { 0, -1, 1 << 31, (1 << 53) - 1, "", "9001", "null", 'a "b"\\\n\u{E9}\u{1F426}', ("x"):rep(1024) }

---Integers that a double cannot hold.
ids.LARGE = { (1 << 53) + 1, math.maxinteger }

return ids
