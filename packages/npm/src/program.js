// Finding the program, and writing its command line.
import { createRequire } from "node:module";

/** @import { Options } from "../types.js" */

/** @type {typeof import("../types.js").programPath} */
export function programPath() {
  const name = `mcpspar-${process.platform}-${process.arch}`;
  try {
    return process.env.MCPSPAR || createRequire(import.meta.url).resolve(`${name}/bin/mcpspar`);
  } catch (cause) {
    const advice = "install its tarball too, or set MCPSPAR to a program that you have built";
    throw new Error(`the package ${name} is missing: ${advice}`, { cause });
  }
}

/** @param {Options[string]} value */
export function wordsOf(value) {
  return value === undefined || typeof value === "boolean" ? [] : [value].flat().map(String);
}

/** @param {Options} options */
export function flagsOf(options) {
  return Object.entries(options).flatMap(([key, value]) => {
    const flag = "--" + key.replace(/[A-Z]/g, (letter) => "-" + letter.toLowerCase());
    return value === true ? [flag] : wordsOf(value).map((word) => `${flag}=${word}`);
  });
}
