// What the stateless revision would ask of a server that speaks only earlier ones.
import { el, facts, section, webLink } from "./dom.js";

/** @param {MigrationStep} step */
function migrationItem({ title, seen = [], change, link }) {
  const body = el(
    "div",
    {},
    el("p", {}, el("b", {}, webLink(link, title))),
    facts({ Seen: seen.join("; "), Change: change }),
  );
  return el("li", {}, el("span", { class: "chip" }, "move"), body);
}

/** @param {Results} results */
export function migrationSection({ subject }) {
  const { revision, steps = [] } = subject?.migration ?? {};
  if (!steps.length) return undefined;
  return section(
    "migration",
    `Moving to ${revision}`,
    el("p", {}, "What that revision would ask of the server, by what this run saw."),
    el("ul", { class: "remarks card" }, ...steps.map(migrationItem)),
  );
}
