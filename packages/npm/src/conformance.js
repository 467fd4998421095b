// One run of mcpspar, as a test for each requirement.
import { execFile, spawnSync } from "node:child_process";
import { existsSync, mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { flagsOf, programPath, wordsOf } from "./program.js";

/** @import { Options } from "../types.js" */

// The options that decide which requirements there are.
const LISTING_OPTIONS = "requirement revision transport include scenario catalogue tools".split(
  " ",
);

/**
 * @typedef {{ waiver?: string, evidence?: { seq: number, text: string }[] }} Example
 * @typedef {{ id: string, level: string, revision: string, verdict: string, reason?: string,
 *   waived?: boolean, example?: Example }} Row a requirement's row in results.json
 * @typedef {{ status: unknown, report: string, strict?: boolean, requirements?: Row[] }} Run
 */

/**
 * @param {string} role
 * @param {Options} options
 * @returns {string[]}
 */
function listRequirements(role, options) {
  const flags = flagsOf({
    role,
    ...Object.fromEntries(LISTING_OPTIONS.map((key) => [key, options[key]])),
  });
  const words = ["list", "requirements", "--format=json", ...flags];
  const done = spawnSync(programPath(), words, { encoding: "utf8", maxBuffer: Infinity });
  if (done.status !== 0) throw done.error ?? new Error(done.stderr.trim());
  /** @type {{ id: string, status: string }[]} */
  const listed = JSON.parse(done.stdout);
  return listed.filter(({ status }) => status === "checked").map(({ id }) => id);
}

/**
 * @param {string} role
 * @param {Options} options
 * @returns {Promise<Run>}
 */
async function judge(role, { command, ...options }) {
  const out = String(options.out ?? mkdtempSync(join(tmpdir(), "mcpspar-")));
  const shell = typeof command === "string" ? ["sh", "-c"] : [];
  const subject = command ? ["--", ...shell, ...wordsOf(command)] : [];
  const words = [role, ...flagsOf({ ...options, out }), ...subject];
  /** @type {Run} */
  const run = await new Promise((resolve) => {
    execFile(programPath(), words, { maxBuffer: Infinity }, (error, stdout, stderr) => {
      const report = `${stdout}${stderr}The reports are in ${out}`;
      resolve({ status: error ? (error.code ?? error.signal) : 0, report });
    });
  });
  const path = join(out, "results.json");
  const results =
    run.status !== 2 && existsSync(path) ? JSON.parse(readFileSync(path, "utf8")) : {};
  if (run.status === 0 && !options.out) rmSync(out, { recursive: true });
  return { ...results, ...run };
}

/** @param {Row} row */
function evidenceOf(row) {
  /** @type {Record<string, unknown>} */
  const example = { ...row, ...row.example };
  const keys =
    "summary reason expected observed circumstances matters cause mend scenario link rerun".split(
      " ",
    );
  const lines = [
    `${row.verdict.toUpperCase()}  ${row.id}  (${row.level}, ${row.revision})`,
    ...keys.filter((key) => example[key]).map((key) => `  ${key.padEnd(9)} ${example[key]}`),
    ...(row.example?.evidence ?? []).map(({ seq, text }) => `  #${seq} ${text}`),
  ];
  // A subject's text must not steer the terminal, or begin a line.
  return lines.map((line) => line.replace(/[\p{Cc}\p{Cf}]/gu, encodeURIComponent)).join("\n");
}

/**
 * Throws if the requirement failed, and returns the reason if its test is to be skipped.
 * @param {Run} run
 * @param {string} id
 */
function check({ status, strict, requirements = [] }, id) {
  const rows = requirements.filter((row) => row.id === id);
  /** @param {string} verdict */
  const first = (verdict) => rows.find((row) => row.verdict === verdict && !row.waived);
  const warned = first("warn");
  const blocking = first("fail") ?? first("error") ?? (strict ? warned : undefined);
  if (blocking) throw new Error(evidenceOf(blocking));
  const known = rows.find((row) => row.waived);
  if (known) return `known from the baseline: ${known.example?.waiver ?? ""}`;
  if (warned) return void console.warn(evidenceOf(warned));
  if (status !== 0 && status !== 1) return "the run could not be judged in full";
  if (first("pass")) return undefined;
  const nearest = first("not-exercised") ?? rows[0];
  return nearest ? `${nearest.verdict}: ${nearest.reason}` : "not-exercised: not in this run";
}

/** @type {typeof import("../types.js").conformanceTests} */
export function conformanceTests(test, role, options, later) {
  /** @type {Promise<Run> | undefined} */
  let started;
  const begin = async () => judge(role, { ...options, ...(await later?.()) });
  const run = () => (started ??= begin());
  // Whichever test is first waits for the whole run, which has timeouts of its own.
  const unlimited = { timeout: Infinity };

  test(`mcpspar ${role}: run`, unlimited, async () => {
    const { status, report } = await run();
    if (status !== 0) throw new Error(`mcpspar's exit status is ${status}\n\n${report}`);
  });
  for (const id of listRequirements(role, options)) {
    test(`mcpspar ${role}: ${id}`, unlimited, async (context) => {
      const reason = check(await run(), id);
      if (reason) context.skip(reason);
    });
  }
}
