// The page as a whole: its sections, and getting about in them.
import { attentionSection, gateSection, ownTestsSection } from "./attention.js";
import { el } from "./dom.js";
import { failuresSection } from "./failures.js";
import { revisionTable, subjectTable } from "./requirements.js";
import { matrixSections } from "./matrix.js";
import { migrationSection } from "./migration.js";
import { comparisonOverview, resultsOverview } from "./overview.js";
import { runsSection } from "./runs.js";

function themeButton() {
  const root = document.documentElement;
  const system = matchMedia("(prefers-color-scheme: dark)");
  const button = el("button", { type: "button" });
  /** @param {boolean} dark */
  function setTheme(dark) {
    root.dataset.theme = dark ? "dark" : "light";
    button.textContent = dark ? "Light theme" : "Dark theme";
  }
  button.addEventListener("click", () => setTheme(root.dataset.theme !== "dark"));
  system.addEventListener("change", () => setTheme(system.matches));
  setTheme(system.matches);
  return button;
}

/**
 * @param {HTMLElement[]} sections
 * @param {string} [version]
 */
function navigation(sections, version = "") {
  const links = sections.map(({ id, firstChild }) =>
    el("a", { href: `#${id}` }, firstChild?.textContent),
  );
  const brand = el("span", { class: "brand" }, el("b", {}, "mcpspar"), ` ${version}`);
  return el("nav", { "aria-label": "Sections" }, el("div", {}, brand, ...links, themeButton()));
}

/** @param {string} hash a link to a failure opens it, and puts the keyboard there */
function reveal(hash) {
  const named = document.getElementById(hash.slice(1));
  const target = named?.closest("details") ?? named;
  if (target instanceof HTMLDetailsElement) {
    target.open = true;
    target.querySelector("summary")?.focus({ preventScroll: true });
  }
  target?.scrollIntoView();
}

/** @param {MouseEvent} event on a link to where the address already points, so it will not change */
function followAgain(event) {
  const link = event.target instanceof Element ? event.target.closest("a") : null;
  if (link?.href !== location.href) return;
  event.preventDefault();
  reveal(location.hash);
}

/** @param {KeyboardEvent} event */
function searchOnSlash(event) {
  if (event.key !== "/" || event.target instanceof HTMLInputElement) return;
  event.preventDefault();
  const here = event.target instanceof Element ? event.target.closest("section") : null;
  (here?.querySelector("input") ?? document.querySelector("input"))?.focus();
}

/** @param {Results} results */
function resultsParts(results) {
  results.requirements ??= [];
  const sections = [
    attentionSection(results),
    ...matrixSections(results),
    failuresSection(results),
    gateSection(results),
    ownTestsSection(results),
    migrationSection(results),
    revisionTable(results),
    runsSection(results.scenarios),
  ].filter((part) => part !== undefined);
  const main = el("main", {}, resultsOverview(results), ...sections);
  return [navigation(sections, results.tool?.version), main];
}

/** @param {Comparison} comparison */
function comparisonParts(comparison) {
  const table = subjectTable(comparison);
  return [navigation([table]), el("main", {}, comparisonOverview(comparison), table)];
}

/** html.c calls this, after every module. */
export function showReport() {
  /** @type {Results | Comparison} */
  const data = JSON.parse(document.getElementById("data")?.textContent ?? "");
  const parts = "subjects" in data ? comparisonParts(data) : resultsParts(data);
  document.getElementById("plain")?.replaceWith(...parts);
  addEventListener("keydown", searchOnSlash);
  addEventListener("hashchange", () => reveal(location.hash));
  addEventListener("click", followAgain);
  if (location.hash) reveal(location.hash);
}
