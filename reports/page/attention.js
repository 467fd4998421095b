// What stands between the run and a pass, other than a broken requirement.
import { command, el, facts, section, stderr } from "./dom.js";

/**
 * @param {string} tone
 * @param {string} label
 * @param {Child} message
 * @param {Record<string, Child>} [more]
 */
function remarkItem(tone, label, message, more = {}) {
  const body = el("div", {}, el("p", {}, message), facts(more));
  return el("li", {}, el("span", { class: `chip ${tone}` }, label), body);
}

/**
 * @param {string} id
 * @param {string} title
 * @param {HTMLElement[]} items
 */
function remarksSection(id, title, items) {
  if (!items.length) return undefined;
  return section(id, title, el("ul", { class: "remarks card" }, ...items));
}

/** @param {Blocker} blocker */
function blockerItem({ kind, id, role, revisions, message, advice }) {
  const scope = [...revisions, role].filter(Boolean).join(", ");
  const what = `${id ?? kind}${scope && ` (${scope})`}`;
  const words = el("span", {}, el("b", {}, what), ` ${message}`);
  const lines = advice?.split("\n").map((line) => el("div", {}, line));
  return remarkItem("fail", "blocked", words, { Advice: lines && el("small", {}, ...lines) });
}

/**
 * One broken driver can end every run in the same way, which is worth saying once.
 * @param {Run[]} runs
 */
function errorItems(runs) {
  /** @type {Map<string | undefined, Run>} */
  const firsts = new Map();
  for (const run of runs) {
    if (run.verdict === "error" && !firsts.has(run.reason)) firsts.set(run.reason, run);
  }
  return [...firsts.values()].map((run) =>
    remarkItem("error", "error", `${run.name} (${run.revision}, ${run.transport})`, {
      Reason: stderr(run.reason),
      Stderr: stderr(run.output),
      Rerun: command(run.rerun),
    }),
  );
}

/** @param {Results} results */
export function attentionSection({ problems = [], notices = [], stale = [], scenarios }) {
  /** @type {(tone: string, label: string) => (remark: Remark) => HTMLElement} */
  const as = (tone, label) => (remark) =>
    remarkItem(tone, label, remark.message, { Stderr: stderr(remark.output) });
  const items = [
    ...problems.map(as("error", "problem")),
    ...errorItems(scenarios),
    ...stale.map((message) => remarkItem("fail", "stale", message)),
    ...notices.map(as("warn", "note")),
  ];
  return remarksSection("attention", "Needs attention", items);
}

/** @param {Results} results */
export function gateSection({ blockers }) {
  return remarksSection("gate", "Gate", blockers.map(blockerItem));
}

/** @param {Results} results */
export function ownTestsSection({ gate }) {
  if (!gate?.own_tests) return undefined;
  /** @type {Record<string, string>} */
  const tones = { counted: "pass", failed: "fail", overruled: "fail", unknown: "warn" };
  const items = gate.own_tests.requirements.map(({ requirement, effect, reason, tests = [] }) => {
    const words = el("span", {}, el("b", {}, requirement), reason && ` ${reason}`);
    return remarkItem(tones[effect] ?? "not-exercised", effect, words, { Tests: tests.join("; ") });
  });
  const levels = Object.entries(gate.own_tests.coverage ?? {})
    .filter(([, { applicable }]) => applicable)
    .map(([level, { judged, applicable }]) => `${level} ${judged}/${applicable}`);
  const about = `mcpspar did not run these, and they are in none of the figures above. Coverage with them is ${levels.join(", ")}.`;
  const list = items.length > 0 && el("ul", { class: "remarks card" }, ...items);
  return section("own-tests", "Own tests", list, el("p", { class: "muted" }, about));
}
