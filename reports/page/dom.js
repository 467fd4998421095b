// Building elements. Strings only ever become text nodes, so nothing in the results can be markup.

/** Controls, direction overrides and halves of surrogate pairs: what would hide or move text. */
const UNPRINTABLE = /[\p{Cc}\p{Cs}\u2028-\u202e\u2066-\u2069\ufeff\ufffe\uffff]/gu;

const LONG_LINE = /^([^\n]{300})[^\n]+/gmu;

/** @type {Record<string, string>} */
const SHORT_ESCAPES = { "\n": "\\n", "\r": "\\r", "\t": "\\t" };

/** @param {string} character */
function escapeOf(character) {
  return SHORT_ESCAPES[character] ?? `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`;
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Record<string, string>} attributes
 * @param {Child[]} children
 */
export function el(tag, attributes = {}, ...children) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  for (const child of children) {
    if (child) element.append(child instanceof Node ? child : printable(child));
  }
  return element;
}

/** @param {string} text */
export function printable(text) {
  return String(text).replace(UNPRINTABLE, escapeOf);
}

/**
 * Text for a `pre`: its lines are kept, and an escape is set apart from the same characters as sent.
 * @param {string} text
 */
export function verbatim(text) {
  const fragment = document.createDocumentFragment();
  let at = 0;
  for (const { 0: character, index } of text.matchAll(UNPRINTABLE)) {
    const shown = character === "\n" ? "\n" : el("span", { class: "escape" }, escapeOf(character));
    fragment.append(text.slice(at, index), shown);
    at = index + 1;
  }
  fragment.append(text.slice(at));
  return fragment;
}

/**
 * A link to the specification, or only its label if the address is not one of the web.
 * @param {string | undefined} address
 * @param {Child} label
 */
export function webLink(address, label) {
  const safe = address && /^https?:\/\//.test(address);
  return safe ? el("a", { href: address, rel: "noreferrer" }, label) : el("span", {}, label);
}

/**
 * @param {string} id
 * @param {string} title
 * @param {Child[]} children
 */
export function section(id, title, ...children) {
  const heading = el("h2", { id: `${id}-title` }, title);
  return el("section", { id, "aria-labelledby": heading.id, tabindex: "-1" }, heading, ...children);
}

/**
 * A list of labelled values, without those that are absent.
 * @param {Record<string, Child>} values
 * @param {string} kind
 */
export function facts(values, kind = "facts") {
  const present = Object.entries(values).filter(([, value]) => value);
  const pairs = present.map(([label, value]) =>
    el("div", {}, el("dt", {}, label), el("dd", {}, value)),
  );
  return el("dl", { class: kind }, ...pairs);
}

/** @param {string | undefined} text */
export function code(text) {
  return text && el("code", {}, text);
}

/** @param {string | undefined} path a link if it names a file of the folder beside the page */
export function transcript(path) {
  const beside = path && /^transcripts\/[\w./+-]+$/.test(path) && !path.includes("..");
  return beside ? el("a", { href: path }, code(path)) : code(path);
}

/** @param {string | undefined} text what the subject wrote to standard error */
export function stderr(text) {
  const clipped = text?.replace(LONG_LINE, "$1...");
  return clipped && el("pre", { class: "output", tabindex: "0" }, verbatim(clipped));
}

/** @param {string | undefined} text */
export function command(text) {
  if (!text) return undefined;
  const shown = el("code", {}, text);
  const copy = el("button", { type: "button", "aria-live": "polite" }, "Copy");
  copy.addEventListener("click", async () => {
    getSelection()?.selectAllChildren(shown);
    await navigator.clipboard.writeText(text);
    copy.textContent = "Copied";
  });
  return el("span", { class: "command" }, shown, copy);
}

/**
 * A `details` whose body is built when it is first opened, which keeps a large report quick.
 * @param {Record<string, string>} attributes
 * @param {Child[]} summary
 * @param {() => Node} build
 */
export function disclosure(attributes, summary, build) {
  const details = el("details", attributes, el("summary", {}, ...summary));
  const fill = () => details.open && details.children.length === 1 && details.append(build());
  details.addEventListener("toggle", fill);
  fill();
  return details;
}
