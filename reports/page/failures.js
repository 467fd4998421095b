// A card for each finding, with all that is needed to act on it.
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
import { chip, labelOf } from "./verdicts.js";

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
    exchange(broken, row.role, row.id),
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
 * @param {Finding} finding
 * @param {Requirement[]} rows
 * @param {Break[]} breaks
 */
function failureBody(finding, rows, breaks) {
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
  return el(
    "div",
    { class: "body" },
    adviceView(finding),
    el("div", { class: "where" }, where),
    view,
  );
}

/** @param {Finding} finding */
function adviceView({ matters, cause, mend }) {
  return facts({ Matters: matters, Cause: cause, Mend: mend }, "facts advice");
}

/**
 * @param {Requirement[]} rows of a further requirement that the same cause breaks
 * @returns {HTMLElement} with the anchors of those
 */
function alsoBroken(rows) {
  const [{ id, level, example = {} }] = rows;
  const words = `Breaks ${id} too (${level}): expected ${example.expected}; observed ${example.observed}`;
  const anchors = rows.map((row) => el("span", { id: anchorOf(row) }));
  return el("span", { class: "rule muted" }, ...anchors, words);
}

/** @param {Results} results */
export function failuresSection({ findings, requirements, scenarios }) {
  const breaks = breaksByAnchor(scenarios);
  const byAnchor = new Map(requirements.map((row) => [anchorOf(row), row]));
  const cards = findings.map((finding, index) => {
    const [rows, ...others] = finding.broken.map((one) =>
      one.revisions.flatMap((revision) => byAnchor.get(anchorOf({ ...one, revision })) ?? []),
    );
    const [row, ...repeats] = rows;
    const open = index < OPEN_AT_FIRST && !row.waived;
    const later = repeats.map((same) => el("span", { id: anchorOf(same) }, `, ${same.revision}`));
    const summary = [
      chip(labelOf(row)),
      el("h3", {}, row.id),
      finding.harm && el("span", { class: `harm ${finding.harm}` }, finding.harm),
      el("span", { class: "muted" }, `${row.level} · ${row.revision}`, ...later, ` · ${row.role}`),
      el("span", { class: "rule" }, row.summary),
      ...others.map(alsoBroken),
    ];
    const attributes = { id: anchorOf(row), class: "failure card", ...(open && { open: "" }) };
    const own = rows.flatMap((same) => breaks.get(anchorOf(same)) ?? []);
    return disclosure(attributes, summary, () => failureBody(finding, rows, own));
  });
  return cards.length ? section("failures", "Findings", ...cards) : undefined;
}
