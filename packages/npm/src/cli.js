#!/usr/bin/env node
// Stands in for the program: its streams, its signals and its exit status.
import { spawn } from "node:child_process";
import { constants } from "node:os";
import { programPath } from "./program.js";

const COULD_NOT_JUDGE = 3;

/** @param {unknown} error */
function giveUp(error) {
  console.error(`mcpspar: ${error instanceof Error ? error.message : error}`);
  process.exit(COULD_NOT_JUDGE);
}

try {
  // Rerun commands begin with argv0.
  const [, argv0, ...words] = process.argv;
  const child = spawn(programPath(), words, { argv0, stdio: "inherit" });
  for (const signal of /** @type {const} */ (["SIGINT", "SIGTERM", "SIGHUP"])) {
    process.on(signal, () => child.kill(signal));
  }
  child.on("error", giveUp);
  child.on("exit", (status, signal) =>
    process.exit(signal ? 128 + constants.signals[signal] : status),
  );
} catch (error) {
  giveUp(error);
}
