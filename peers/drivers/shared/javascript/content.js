// The pieces that fixture results are made of.
import { readJson } from "./files.js";

/**
 * @type {{
 *   tools: Record<string, { description: string, result: any }>,
 *   forms: Record<string, any>,
 *   visit: { mode: "url", message: string, url: string },
 *   samplingTool: any,
 *   richSchema: any,
 *   prompts: Record<string, { description: string, messages: any[] }>,
 *   resources: Record<string, { mimeType: string } & ({ text: string } | { blob: string })>,
 * }} the fixtures that are only data, by name
 */
export const FIXED = readJson(new URL("../fixtures.json", import.meta.url));

/** @param {string} words */
export function text(words) {
  return /** @type {const} */ ({ type: "text", text: words });
}

/** @param {string} uri */
export function embedded(uri) {
  const resource = { uri, mimeType: "text/plain", text: "An embedded note." };
  return /** @type {const} */ ({ type: "resource", resource });
}

/**
 * @param {string} words
 * @returns {{ content: ReturnType<typeof text>[] }} a tool's result
 */
export function saying(words) {
  return { content: [text(words)] };
}

/**
 * @template {object[]} Blocks
 * @param {Blocks} blocks
 * @returns {{ messages: { role: "user", content: Blocks[number] }[] }} a prompt's result
 */
export function fromUser(...blocks) {
  return { messages: blocks.map((content) => ({ role: "user", content })) };
}

const FIELDS = /** @type {const} */ ({ string: { type: "string" }, boolean: { type: "boolean" } });

/**
 * A form with that one field.
 * @param {string} field
 * @param {"string" | "boolean"} [kind]
 */
export function form(field, kind = "string") {
  const type = /** @type {const} */ ("object");
  return {
    message: `Please fill in: ${field}`,
    requestedSchema: { type, properties: { [field]: FIELDS[kind] }, required: [field] },
  };
}
