// Clients against servers: a grid whose cells open to each step's exchange.
import { code, command, disclosure, el, facts, section, stderr, transcript } from "./dom.js";
import { exchange } from "./exchange.js";
import { anchorOf } from "./failures.js";
import { chip, labelOf } from "./verdicts.js";

/**
 * @param {MatrixCell} cell
 * @param {Run[]} runs all of them
 */
function sidesOf(cell, runs) {
  return runs.filter((run) => run.name === cell.scenario && run.revision === cell.revision);
}

/**
 * Tells who made a step fail apart from who only broke a rule on the way.
 * @param {MatrixCell} cell
 * @param {Run[]} runs all of them
 */
function cellWords(cell, runs) {
  if (cell.verdict === "not-applicable") return cell.reason;
  const failed = cell.steps.filter((step) => step.verdict === "fail");
  const blamed = ["client", "server"].filter((role) => failed.some((s) => s.at_fault === role));
  const others = sidesOf(cell, runs)
    .filter(({ role, findings }) => findings?.length && !blamed.includes(role))
    .map(({ role }) => role);
  const failure = failed.length > 0 && `${failed.map(({ name }) => name).join(", ")} failed`;
  const parts = [
    cell.worked ? "worked" : failure || "not judged",
    blamed.length && `${blamed.join(" and ")} at fault`,
    others.length && `${others.join(" and ")} broke a rule`,
  ];
  return parts.filter(Boolean).join("; ");
}

/**
 * @param {MatrixCell | undefined} cell
 * @param {string} anchor
 * @param {Run[]} runs
 */
function gridCell(cell, anchor, runs) {
  if (!cell) return el("td");
  const words = el("small", {}, cellWords(cell, runs));
  if (cell.verdict === "not-applicable") return el("td", { class: "absent" }, words);
  const marks = cell.steps.map((step) =>
    el("span", { class: labelOf(step), title: `${step.name}: ${labelOf(step)}` }),
  );
  const strip = el("span", { class: "strip", "aria-hidden": "true" }, ...marks);
  return el("td", {}, el("a", { href: `#${anchor}` }, chip(labelOf(cell)), strip, words));
}

/** @param {TourStep} step */
function stepLine(step) {
  const summary = [
    el("span", { class: "slot" }, chip(labelOf(step))),
    el("b", {}, step.name),
    step.at_fault && el("b", { class: "blamed" }, `${step.at_fault} at fault`),
    el("span", { class: "muted" }, step.reason),
  ];
  const diagram = () => exchange({ evidence: step.exchange }, "");
  const body = () => el("div", { class: "body" }, diagram() ?? "Nothing was sent.");
  return disclosure({ class: "stop", ...(step.verdict === "fail" && { open: "" }) }, summary, body);
}

/**
 * @param {MatrixCell} cell
 * @param {Run[]} runs of its two sides
 */
function tourBody(cell, runs) {
  /** @param {string} role */
  function brokenBy(role) {
    const links = (runs.find((run) => run.role === role)?.findings ?? []).map((finding) =>
      el(
        "a",
        { href: `#${anchorOf({ ...finding, role })}` },
        chip(labelOf(finding)),
        " ",
        code(finding.id),
      ),
    );
    return links.length > 0 && el("span", { class: "links" }, ...links);
  }
  const values = {
    Reason: stderr(cell.reason),
    "Client broke": brokenBy("client"),
    "Server broke": brokenBy("server"),
    Stderr: stderr(runs[0]?.output),
    Transcript: transcript(runs[0]?.transcript),
    Rerun: command(runs[0]?.rerun),
  };
  const back = el("p", { class: "back" }, el("a", { href: "#matrix" }, "Back to the grid"));
  const steps = el("div", { class: "card" }, ...cell.steps.map(stepLine));
  return el("div", { class: "body" }, steps, facts(values), back);
}

/**
 * @param {MatrixCell} cell
 * @param {string} id
 * @param {Run[]} runs
 */
function tourLine(cell, id, runs) {
  const summary = [
    el("span", { class: "slot" }, chip(labelOf(cell))),
    code(`${cell.client} → ${cell.server}`),
    el("span", {}, cellWords(cell, runs)),
    el("span", { class: "muted" }, `${cell.revision ?? cell.era} · ${cell.transport}`),
  ];
  return disclosure({ id, class: "run" }, summary, () => tourBody(cell, sidesOf(cell, runs)));
}

/**
 * @param {MatrixCell[]} cells
 * @param {string} era
 * @param {Run[]} runs
 */
function eraGrid(cells, era, runs) {
  const clients = [...new Set(cells.map(({ client }) => client))];
  const servers = [...new Map(cells.map(({ server, transport }) => [server, transport]))];
  const heads = servers.map(([server, transport]) =>
    el("th", { scope: "col" }, server, el("small", {}, transport)),
  );
  const rows = clients.map((client) => {
    const own = servers.map(([server]) => {
      const at = cells.findIndex(
        (c) => c.client === client && c.server === server && c.era === era,
      );
      return gridCell(cells[at], `tour-${at + 1}`, runs);
    });
    return el("tr", {}, el("th", { scope: "row" }, client), ...own);
  });
  const head = el(
    "tr",
    {},
    el("th", { scope: "col" }, el("small", {}, "client ↓ server →")),
    ...heads,
  );
  const caption = el("caption", {}, `The ${era} era`);
  const table = el(
    "table",
    { class: "matrix" },
    caption,
    el("thead", {}, head),
    el("tbody", {}, ...rows),
  );
  return el("div", { class: "card", tabindex: "0" }, table);
}

/** @param {Results} results */
export function matrixSections({ matrix = [], scenarios }) {
  if (!matrix.length) return [];
  const grids = [...new Set(matrix.map(({ era }) => era))].map((era) =>
    eraGrid(matrix, era, scenarios),
  );
  const names = matrix.find(({ steps }) => steps.length)?.steps.map(({ name }) => name);
  const key =
    names &&
    el(
      "p",
      { class: "muted" },
      `The marks in a cell are its steps: ${names.join(", ")}. A hollow one was not made.`,
    );
  const tours = matrix.map(
    (cell, at) => cell.verdict !== "not-applicable" && tourLine(cell, `tour-${at + 1}`, scenarios),
  );
  return [
    section("matrix", "Matrix", ...grids, key),
    section("tours", "Tours", el("div", { class: "card" }, ...tours)),
  ];
}
