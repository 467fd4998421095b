// The requirements by specification page, with a column for each revision or for each subject.
import { el, section, webLink } from "./dom.js";
import { anchorOf } from "./failures.js";
import { filterBar } from "./filters.js";
import { nameOf } from "./overview.js";
import { chip, isBroken, labelOf, tally } from "./verdicts.js";

/** @param {RequirementLine} row */
function pageOf({ link }) {
  const address = link?.split("#")[0];
  return address?.replace(/^.*\/specification\/[^/]+\/?/, "") || "Other requirements";
}

/** @param {RequirementLine} row */
function cellsOf(row) {
  return row.cells.filter((cell) => cell !== null);
}

/** @param {Cell | null} cell */
function verdictCell(cell) {
  if (!cell) return el("td", {}, el("span", { class: "unseen" }, "no such requirement"));
  const label = chip(labelOf(cell));
  const note = cell.observed ? `observed ${cell.observed}` : cell.reason;
  const verdict = cell.target ? el("a", { href: cell.target }, label) : label;
  return el("td", {}, verdict, note && el("small", {}, note));
}

/**
 * @param {RequirementLine} row
 * @param {string} scope
 */
function tableLine(row, scope) {
  const name = el(
    "th",
    { scope: "row" },
    webLink(row.link, el("code", {}, row.id)),
    el("span", { class: "tag" }, scope),
    el("small", {}, row.summary),
  );
  return el("tr", { class: row.differs ? "differs" : "" }, name, ...row.cells.map(verdictCell));
}

/**
 * @param {string[]} columns
 * @param {RequirementLine[]} rows
 * @param {(row: RequirementLine) => string} scopeOf what tells a row from others of its ID
 * @param {Record<string, (row: RequirementLine) => string>} [moreFacets]
 */
function tableSection(columns, rows, scopeOf, moreFacets) {
  const lines = new Map(rows.map((row) => [row, tableLine(row, scopeOf(row))]));
  const titles = ["Requirement", ...columns].map((title) => el("th", { scope: "col" }, title));
  const head = el("thead", {}, el("tr", {}, ...titles));
  const table = el("table", { class: "requirements" });

  /** @param {RequirementLine[]} shown */
  function show(shown) {
    /** @type {Map<string, RequirementLine[]>} */
    const pages = new Map();
    for (const row of shown) pages.set(pageOf(row), [...(pages.get(pageOf(row)) ?? []), row]);
    const groups = [...pages.keys()].sort().map((page) => {
      const title = el("th", { scope: "rowgroup", colspan: String(titles.length) }, page);
      const heading = el("tr", { class: "page" }, title);
      return el("tbody", {}, heading, ...(pages.get(page) ?? []).map((row) => lines.get(row)));
    });
    table.replaceChildren(head, ...groups);
  }
  const filters = filterBar(rows, {
    noun: "requirements",
    counts: tally(rows.flatMap(cellsOf)),
    labels: (row) => cellsOf(row).map(labelOf),
    words: (row) => [row.id, row.summary, pageOf(row), ...cellsOf(row).map((cell) => cell.reason)],
    facets: { Level: (row) => row.level, Role: (row) => row.role, Page: pageOf, ...moreFacets },
    show,
  });
  return section("requirements", "Requirements", filters, el("div", { class: "card" }, table));
}

/** @param {Results} results */
export function revisionTable({ requirements, role }) {
  const revisions = [...new Set(requirements.map((row) => row.revision))].sort().reverse();
  /** @type {Map<string, RequirementLine>} */
  const rows = new Map();
  for (const row of requirements) {
    const key = `${row.id} ${row.role} ${row.level}`;
    const line = rows.get(key) ?? { ...row, cells: revisions.map(() => null) };
    const target = isBroken(row) ? `#${anchorOf(row)}` : undefined;
    line.cells[revisions.indexOf(row.revision)] = { ...row, target };
    rows.set(key, line);
  }
  /** @param {RequirementLine} row */
  const scopeOf = (row) => (role === "both" ? `${row.level} · ${row.role}` : row.level);
  return tableSection(revisions, [...rows.values()], scopeOf);
}

/** @param {Comparison} comparison */
export function subjectTable({ subjects, requirements }) {
  for (const row of requirements) {
    row.cells.forEach((cell, column) => {
      if (cell && isBroken(cell)) {
        cell.target = `${subjects[column].folder}/report.html#${anchorOf(row)}`;
      }
    });
  }
  return tableSection(
    subjects.map((subject, column) => `${column + 1}.\u00a0${nameOf(subject)}`),
    requirements,
    (row) => `${row.level} · ${row.revision} · ${row.role}`,
    {
      Revision: (row) => row.revision,
      Agreement: (row) => (row.differs ? "Verdicts differ" : "Verdicts agree"),
    },
  );
}
