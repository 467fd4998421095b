// A card for each broken requirement, with all that is needed to act on it.
import {
  code,
  command,
  disclosure,
  el,
  facts,
  section,
  stderr,
  transcript,
  webLink,
} from "./dom.js";
import { exchange } from "./exchange.js";
import { chip, isBroken, labelOf, worstFirst } from "./verdicts.js";

const OPEN_AT_FIRST = 5;

/** @param {{ id: string, role: string, revision: string }} row */
export function anchorOf({ id, role, revision }) {
  return encodeURI(`${id}/${role}/${revision}`.replace(/\p{Cs}/gu, ""));
}

/** @param {Run[]} runs */
function breaksByAnchor(runs) {
  /** @type {Map<string, Break[]>} */
  const breaks = new Map();
  for (const run of runs) {
    for (const finding of run.findings) {
      const anchor = anchorOf({ ...finding, role: run.role });
      if (!breaks.has(anchor)) breaks.set(anchor, []);
      breaks.get(anchor)?.push({ ...run, scenario: run.name, ...finding });
    }
  }
  return breaks;
}

/** @param {Break} broken */
function runName({ scenario, revision, transport, attempt }) {
  return `${scenario} (${revision}, ${transport})${attempt ? `, attempt ${attempt}` : ""}`;
}

/**
 * @param {Requirement} row
 * @param {Break} broken
 */
function breakView(row, broken) {
  return el(
    "div",
    {},
    facts({ Expected: code(broken.expected), Observed: code(broken.observed) }, "contrast"),
    exchange(broken, row.role),
    facts({
      Baseline: broken.waiver,
      Stderr: stderr(broken.output),
      Specification: row.link && webLink(row.link, row.link),
      Transcript: transcript(broken.transcript),
      Rerun: command(broken.rerun),
    }),
  );
}

/**
 * @param {Requirement[]} rows
 * @param {Break[]} breaks
 */
function failureBody(rows, breaks) {
  const [row] = rows;
  const { example = {} } = row;
  let view = breakView(row, example);
  const choice = el("select", {}, ...breaks.map((broken) => el("option", {}, runName(broken))));
  choice.selectedIndex = breaks.findIndex(
    (broken) => broken.scenario === example.scenario && broken.transport === example.transport,
  );
  choice.addEventListener("change", () => {
    const old = view;
    const broken = breaks[choice.selectedIndex];
    view = breakView(rows.find(({ revision }) => revision === broken.revision) ?? row, broken);
    old.replaceWith(view);
  });
  const where =
    breaks.length > 1
      ? el("label", {}, `Broken in ${breaks.length} scenario runs `, choice)
      : el("p", {}, "Broken in ", code(runName({ ...example, revision: row.revision })));
  return el("div", { class: "body" }, el("div", { class: "where" }, where), view);
}

/**
 * A requirement that fares alike at several revisions is one failure.
 * @param {Requirement[]} requirements
 */
function failuresOf(requirements) {
  /** @type {Map<string, Requirement[]>} */
  const failures = new Map();
  for (const row of requirements.filter(isBroken).sort(worstFirst)) {
    if (row.reported_with) continue;
    const key = `${row.id} ${row.role} ${labelOf(row)}`;
    failures.set(key, [...(failures.get(key) ?? []), row]);
  }
  return [...failures.values()];
}

/**
 * @param {Requirement[]} rows of one failure
 * @param {Requirement[]} requirements
 * @returns {HTMLElement[]} what else the same messages break, with the anchors of that
 */
function alsoBroken(rows, requirements) {
  const others = requirements.filter(({ reported_with, role, revision }) =>
    rows.some((row) => row.id === reported_with && row.role === role && row.revision === revision),
  );
  return others.map((other, index) => {
    const isFirst = others.findIndex(({ id }) => id === other.id) === index;
    const { expected, observed } = other.example ?? {};
    const words = `Breaks ${other.id} too (${other.level}): expected ${expected}; observed ${observed}`;
    return el("span", { id: anchorOf(other), class: isFirst ? "rule" : "" }, isFirst ? words : "");
  });
}

/** @param {Results} results */
export function failuresSection({ requirements, scenarios }) {
  const breaks = breaksByAnchor(scenarios);
  const cards = failuresOf(requirements).map((rows, index) => {
    const [row, ...repeats] = rows;
    const id = anchorOf(row);
    const open = index < OPEN_AT_FIRST && !row.waived;
    const others = repeats.map((same) => el("span", { id: anchorOf(same) }, `, ${same.revision}`));
    const summary = [
      chip(labelOf(row)),
      el("h3", {}, row.id),
      el("span", { class: "muted" }, `${row.level} · ${row.revision}`, ...others, ` · ${row.role}`),
      el("span", { class: "rule" }, row.summary),
      ...alsoBroken(rows, requirements),
    ];
    const attributes = { id, class: "failure card", ...(open && { open: "" }) };
    const own = rows.flatMap((same) => breaks.get(anchorOf(same)) ?? []);
    return disclosure(attributes, summary, () => failureBody(rows, own));
  });
  return cards.length ? section("failures", "Failures", ...cards) : undefined;
}
