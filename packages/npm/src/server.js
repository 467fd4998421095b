// `mcpspar serve` for the length of a test.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, join, resolve } from "node:path";
import { createInterface } from "node:readline";
import { setTimeout as sleep } from "node:timers/promises";
import { flagsOf, programPath, wordsOf } from "./program.js";

/** @import { HttpServer, Options, StdioServer, TestContext } from "../types.js" */

// A process on stdio gets this long to read what its client sent last, and that long for its reports.
const DRAIN_MS = 1000;
const REPORT_MS = 20000;

/** @param {string} word */
const quoted = (word) => `'${word.replaceAll("'", "'\\''")}'`;

/** @param {string} folder */
function pidsIn(folder) {
  const logs = readdirSync(folder).filter((name) => name.endsWith(".log"));
  return logs.map((name) => basename(name, ".log"));
}

/**
 * Sends the signal to each process that is still there, and returns how many those are.
 * @param {string} folder
 * @param {"SIGTERM" | 0} signal
 */
function signalAll(folder, signal) {
  return pidsIn(folder).filter((pid) => {
    try {
      const isOurs = readFileSync(`/proc/${pid}/cmdline`).includes(folder);
      return isOurs && process.kill(Number(pid), signal);
    } catch {
      return false;
    }
  }).length;
}

/**
 * @param {string} folder
 * @param {number} ms
 */
async function waitForExits(folder, ms) {
  const deadline = performance.now() + ms;
  while (signalAll(folder, 0) && performance.now() < deadline) await sleep(10);
}

/**
 * A process is "idle" if it had nothing to judge, like one that a client only probed.
 * @param {string} path of its results
 */
function outcomeIn(path) {
  if (!existsSync(path)) return "failed";
  /** @type {{ complete: boolean, exit_status: number, problems: { kind?: string }[] }} */
  const { complete, exit_status, problems } = JSON.parse(readFileSync(path, "utf8"));
  const isIdle =
    problems.length && problems.every(({ kind }) => kind === "empty" || kind === "control");
  return complete && isIdle ? "idle" : exit_status ? "failed" : "passed";
}

/**
 * @param {string} folder
 * @param {string} printed on standard output
 */
function conclude(folder, printed, what = "the traffic did not pass") {
  const pids = pidsIn(folder);
  const outcomes = pids.map((pid) => outcomeIn(join(folder, pid, "results.json")));
  if (outcomes.includes("passed") && !outcomes.includes("failed")) return;
  const logs = pids
    .filter((_, place) => outcomes[place] !== "passed")
    .map((pid) => readFileSync(join(folder, `${pid}.log`), "utf8"));
  const report = pids.length ? logs.join("") + printed : "No client started the server's command.";
  throw new Error(`${what}; the reports are in ${folder}\n\n${report}`);
}

/**
 * @param {string} folder
 * @param {string[]} args of the shell
 * @returns {StdioServer}
 */
function onStdio(folder, args) {
  async function finish() {
    await waitForExits(folder, DRAIN_MS);
    signalAll(folder, "SIGTERM");
    await waitForExits(folder, REPORT_MS);
    conclude(folder, "");
  }
  return { folder, finish, command: "/bin/sh", args };
}

/**
 * @param {string} folder
 * @param {string[]} args of the shell
 * @returns {Promise<HttpServer>}
 */
async function onHttp(folder, args) {
  const child = spawn("/bin/sh", args, { stdio: ["ignore", "pipe", "ignore"] });
  const closed = once(child, "close");
  const terminate = () => child.kill();
  process.on("exit", terminate);
  /** @type {string[]} */
  const lines = [];
  const reader = createInterface(child.stdout).on("line", (line) => lines.push(line));
  /** @param {string} [what] went wrong, if anything did */
  async function finish(what) {
    process.off("exit", terminate);
    terminate();
    await closed;
    conclude(folder, lines.join("\n"), what);
  }
  await Promise.race([once(reader, "line"), closed]);
  if (!lines[0]?.startsWith("http://")) await finish("the server did not start");
  return { folder, finish, url: String(lines.shift()) };
}

/**
 * @param {TestContext | null} test
 * @param {string} [scenario]
 * @param {Options} [options]
 */
export async function serve(test, scenario, { out, ...options } = {}) {
  const words = [
    programPath(),
    "serve",
    ...wordsOf(scenario),
    ...flagsOf(options),
    "--format=text",
  ];
  const parent = out ? resolve(String(out)) : tmpdir();
  mkdirSync(parent, { recursive: true });
  const folder = mkdtempSync(join(parent, "mcpspar-"));
  // A client may start the command several times, and from any folder.
  const command = `${words.map(quoted).join(" ")} --out "$0/$$"`;
  const args = ["-c", `exec 2>"$0/$$.log"; cd ${quoted(process.cwd())} && exec ${command}`, folder];
  const server = options.stdio ? onStdio(folder, args) : await onHttp(folder, args);

  /** @type {Promise<void> | undefined} */
  let finished;
  const tidy = () => (out ? undefined : rmSync(folder, { recursive: true }));
  const finish = () => (finished ??= server.finish().then(tidy));
  const finishUnlessDone = async () => (finished ? undefined : finish());
  if (test && "onTestFinished" in test) {
    test.onTestFinished(finishUnlessDone, 2 * REPORT_MS);
  } else {
    test?.after(() =>
      finishUnlessDone().catch((error) => {
        // node:test shows only a test's first error, and the traffic may tell why that came.
        if ("error" in test && test.error) test.diagnostic(error.message);
        throw error;
      }),
    );
  }
  return { ...server, finish };
}
