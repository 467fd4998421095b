// mcpspar inside a project's tests. The manual is docs/in-your-tests.md.
export { conformanceTests } from "./conformance.js";
export { programPath } from "./program.js";
export { serve } from "./server.js";

/** @type {typeof import("../types.js").requirement} */
export function requirement(...ids) {
  // A test's name is all that every runner puts into its JUnit report.
  return ids.map((id) => `[requirement=${id}]`).join(" ");
}
