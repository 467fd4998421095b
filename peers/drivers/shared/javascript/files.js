// What a driver reads from its own folder.
import { readdirSync, readFileSync } from "node:fs";

/**
 * @param {URL} file
 * @returns {any}
 */
export function readJson(file) {
  return JSON.parse(readFileSync(file, "utf8"));
}

/**
 * The version is the one that is installed, which the packages do not export.
 * @param {string} name of the package
 * @param {URL} folder the driver's
 * @returns {{ name: string, version: string }}
 */
export function identify(name, folder) {
  return { name, version: readJson(new URL(`node_modules/${name}/package.json`, folder)).version };
}

/**
 * @param {URL} folder
 * @returns {Promise<any[]>} its modules, in the order of their names
 */
export function importAll(folder) {
  const names = readdirSync(folder).filter((name) => name.endsWith(".js"));
  return Promise.all(names.sort().map((name) => import(new URL(name, folder).href)));
}
