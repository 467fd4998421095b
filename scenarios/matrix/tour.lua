-- The steps that each client of a matrix makes against each server (docs/matrix.md). They do only what
-- both sides offer, and call only fixtures and the tools that the user has named. Cancellation is last,
-- since a server may go on with the work.

---@type TourStepDeclaration[]
return {
  require("scenarios.matrix.steps.connect"),
  require("scenarios.matrix.steps.list"),
  require("scenarios.matrix.steps.call"),
  require("scenarios.matrix.steps.input"),
  require("scenarios.matrix.steps.subscription"),
  require("scenarios.matrix.steps.task"),
  require("scenarios.matrix.steps.cancellation"),
}
