// The driver protocol's commands. See docs/drivers.md.

/** @import { Credentials } from "./oauth.js" */

/**
 * @typedef {object} Command the members of all the commands
 * @property {number} id
 * @property {string} command
 * @property {string} client
 * @property {string} [url]
 * @property {"sse"} [transport]
 * @property {string[]} [argv]
 * @property {string} [mode]
 * @property {any} [prior]
 * @property {Record<string, any>} [capabilities]
 * @property {Record<string, any>} [answers]
 * @property {boolean} [apply_defaults]
 * @property {boolean} [hold_answers]
 * @property {Record<string, string>} [headers]
 * @property {Credentials} [credentials]
 * @property {number} [probe_timeout_ms]
 * @property {{ ms?: number, error?: { code: number, message: string } }} [task_work]
 * @property {string} [method]
 * @property {any} [params]
 * @property {boolean} [manual]
 * @property {boolean} [progress]
 * @property {boolean} [task]
 * @property {number} [timeout_ms]
 * @property {any} [filter]
 * @property {number} [target]
 * @property {object[]} [roots]
 */

/** @typedef {(message: object) => void} Say */

/** The SDK cannot do what the command asks. */
export class Unsupported extends Error {}
