// The verdict and the coverage at a glance.
import { el, facts } from "./dom.js";
import { tally } from "./verdicts.js";

/** @param {Overview} overview */
export function nameOf({ subject, role }) {
  const name = subject?.name || (role === "both" ? "Recorded traffic" : "(unnamed)");
  return subject?.version ? `${name} ${subject.version}` : name;
}

/** @param {Overview} overview */
function sideOf({ subject, role }) {
  const transports = subject?.transports?.join(", ");
  return (role === "both" ? "client and server" : role) + (transports ? ` on ${transports}` : "");
}

/** @param {Judged[]} rows */
function bar(rows) {
  const counts = tally(rows);
  const parts = counts.map(([label, count]) => {
    const part = el("span", { class: label });
    part.style.flexGrow = String(count);
    return part;
  });
  const words = counts.map(([label, count]) => el("li", { class: label }, `${count} ${label}`));
  return [
    el("div", { class: "bar", "aria-hidden": "true" }, ...parts),
    el("ul", { class: "legend" }, ...words),
  ];
}

/**
 * @param {Overview} overview
 * @param {(Judged & { level: string, revision: string })[]} rows
 */
function meters({ coverage = {} }, rows) {
  return Object.entries(coverage).map(([level, { judged, applicable }]) => {
    const own = rows.filter((row) => row.level === level && row.verdict !== "not-applicable");
    // Rounding down keeps 100% for when nothing is missing.
    const figure = applicable ? `${Math.floor((100 * judged) / applicable)}%` : "–";
    const revisions = new Set(own.map((row) => row.revision)).size;
    const summed = revisions > 1 ? `, summed over ${revisions} revisions` : "";
    const detail = applicable ? `${judged} of ${applicable} judged` : "none applies";
    return el(
      "div",
      { class: "meter" },
      el("p", { class: "caption" }, `${level} coverage${summed}`),
      el("p", {}, el("strong", {}, figure), " ", el("span", { class: "muted" }, detail)),
      ...bar(own),
    );
  });
}

/**
 * @param {Overview} overview
 * @param {Child} [remark]
 */
function verdictCard({ outcome }, remark) {
  return el(
    "div",
    { class: `verdict ${outcome.kind}` },
    el("strong", {}, outcome.headline),
    remark,
    outcome.caveats && el("p", {}, outcome.caveats),
  );
}

/** @param {Results} results */
export function resultsOverview(results) {
  const broken = results.requirements.filter(
    (row) => !row.waived && (row.verdict === "fail" || (row.verdict === "warn" && results.strict)),
  );
  const failed = new Set(broken.map((row) => `${row.id} ${row.role}`)).size;
  const remarks = [
    failed && `${failed} requirement${failed > 1 ? "s" : ""} failed`,
    results.gate && (results.gate.passed ? "gate met" : "gate not met"),
  ];
  const remark = remarks.filter(Boolean).join(", ");
  const about = {
    Judged: results.role === "both" ? "client and server" : results.role,
    Profiles: [...(results.profiles ?? []), ...(results.strict ? ["strict"] : [])].join(", "),
    Catalogue: results.catalogue?.version,
    Started: results.started?.replace("T", " ").replace("Z", " UTC"),
    Took: `${((results.duration_ms ?? 0) / 1000).toFixed(1)} s`,
  };
  return el(
    "header",
    {},
    el("h1", {}, nameOf(results)),
    facts(results.facts, "about subject-facts"),
    facts(about, "about"),
    el(
      "div",
      { class: "glance" },
      verdictCard(results, remark && el("p", {}, remark)),
      ...meters(results, results.requirements),
    ),
  );
}

/** @param {Comparison} comparison */
export function comparisonOverview({ subjects, requirements }) {
  const cards = subjects.map((subject, column) => {
    const rows = requirements.flatMap(({ level, revision, cells }) => {
      const cell = cells[column];
      return cell ? [{ ...cell, level, revision }] : [];
    });
    const own = el("a", { href: `${subject.folder}/report.html` }, nameOf(subject));
    const catalogue = subject.catalogue ? `, catalogue ${subject.catalogue.version}` : "";
    return el(
      "div",
      { class: "subject" },
      el("h2", {}, `${column + 1}. `, own, el("small", {}, sideOf(subject) + catalogue)),
      el("div", { class: "glance" }, verdictCard(subject), ...meters(subject, rows)),
    );
  });
  return el("header", {}, el("h1", {}, `${subjects.length} subjects side by side`), ...cards);
}
