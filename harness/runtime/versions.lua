-- What each version of the catalogue added: requirement IDs, and scenarios with their case. A
-- project that pins a version is judged by nothing that came later. Whatever is not listed belongs
-- to the version after the last, so a list never changes once it is released.
---@type string[]
return {
  (require("harness.runtime.versions.1")),
  (require("harness.runtime.versions.2")),
}
