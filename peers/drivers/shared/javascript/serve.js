// The driver protocol's framing: commands in, outcomes and events out. See docs/drivers.md.
import { createInterface } from "node:readline";
import { Unsupported } from "./protocol.js";

/** @import { Connection } from "./connection.js" */
/** @import { Command, Say } from "./protocol.js" */

/**
 * @typedef {object} Driver
 * @property {string} name
 * @property {string} version
 * @property {string[]} revisions
 * @property {string[]} features
 * @property {new (settings: Command, say: Say) => Connection<any>} Connection
 */

const VERBS = /** @type {const} */ (["request", "listen", "cancel", "roots", "reconnect", "close"]);

/** @type {Say} */
function say(message) {
  process.stdout.write(`${JSON.stringify(message)}\n`);
}

/**
 * @param {unknown} thrown
 * @returns {object} the outcome, with what the application would learn
 */
function failure(thrown) {
  const { name, message = String(thrown), code, data } = Object(thrown);
  return thrown instanceof Unsupported
    ? { unsupported: message }
    : { error: { name, message, code, data } };
}

/**
 * @param {Driver} driver
 * @param {Map<string, Connection<any>>} connections
 * @param {Command} command
 * @returns {Promise<object>} the outcome
 */
async function obey(driver, connections, command) {
  if (command.command === "connect" || command.command === "watch") {
    const created = new driver.Connection(command, say);
    connections.set(command.client, created);
    return { result: await created.connect() };
  }
  const verb = VERBS.find((known) => known === command.command);
  if (!verb) {
    return { unsupported: `the command ${command.command}` };
  }
  const connection = connections.get(command.client);
  if (verb === "close") {
    connections.delete(command.client);
    await connection?.close();
    return { result: {} };
  }
  return connection
    ? { result: (await connection[verb](command)) ?? {} }
    : { broken: `no client is named ${command.client}` };
}

/**
 * Obeys commands until the input ends, and then ends the process.
 * @param {Driver} driver
 */
export async function serve(driver) {
  // The SDKs log through the console, and standard output is the protocol's.
  console.log = console.info = console.debug = console.error;
  // What an SDK leaves unhandled belongs to one scenario, and must not cost the next its driver.
  process.on("unhandledRejection", (reason) => console.error("unhandled rejection:", reason));

  const { name, version, revisions, features } = driver;
  say({ protocol: 1, name, version, revisions, transports: ["http", "stdio"], features });
  /** @type {Map<string, Connection<any>>} */
  const connections = new Map();
  for await (const line of createInterface({ input: process.stdin })) {
    /** @type {Command} */
    const command = JSON.parse(line);
    const { id } = command;
    obey(driver, connections, command)
      .catch(failure)
      .then((outcome) => say({ id, ...outcome }))
      .catch((cause) => say({ id, broken: `the outcome cannot be written as JSON: ${cause}` }));
  }
  process.exit(0);
}
