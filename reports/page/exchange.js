// A break's evidence as a sequence diagram, beside the bytes of the chosen message.
import { el, verbatim } from "./dom.js";

/** @param {string | undefined} observed */
function quotedIn(observed) {
  return observed?.match(/"(?:[^"\\]|\\.)+"/)?.[0];
}

/**
 * Who sent a line and who got it, if it went over the wire.
 * @param {Evidence} line
 * @param {string} role the subject's
 */
function partiesOf({ from, upstream }, role) {
  if (from !== "client" && from !== "server") return undefined;
  const ends = upstream
    ? ["gateway", "upstream"]
    : ["client", role === "gateway" ? role : "server"];
  return from === "client" ? ends : ends.reverse();
}

/**
 * What a gateway sent to the end that the verdict names. If one on what passes through names
 * none, the fault may be that it sent nothing.
 * @param {Evidence[]} evidence
 * @param {string | undefined} observed
 * @param {string} id the requirement's
 */
function sentByGateway(evidence, observed, id) {
  const end = observed?.match(/ at the (?:\w+ )?(client|upstream)$/)?.[1];
  return evidence.filter((line) => {
    const [sender, receiver] = partiesOf(line, "gateway") ?? [];
    return sender === "gateway" && (receiver === end || !(end || id.startsWith("gateway:")));
  });
}

/**
 * The same message on the gateway's other side: the nearest in its direction, before it if the
 * gateway sent it, and else after it.
 * @param {Evidence[]} evidence
 * @param {number} index
 */
function counterpartOf(evidence, index) {
  const line = evidence[index];
  const isOutgoing = partiesOf(line, "gateway")?.[0] === "gateway";
  const others = isOutgoing ? evidence.slice(0, index).reverse() : evidence.slice(index + 1);
  const next = others.find((other) => other.from === line.from);
  return next?.upstream !== line.upstream && next?.raw ? next : undefined;
}

/**
 * The subject's last message, or its last that holds the value which the verdict quotes: evidence
 * may run on past the fault, to messages that are in order.
 * @param {Evidence[]} evidence
 * @param {string} role
 * @param {string | undefined} observed
 * @param {string} id
 */
function findOffending(evidence, role, observed, id) {
  const quoted = quotedIn(observed);
  const own =
    role === "gateway"
      ? sentByGateway(evidence, observed, id)
      : evidence.filter((line) => line.from === role);
  const holder = own.findLast((line) => quoted && line.raw?.includes(quoted));
  return evidence.indexOf(holder ?? own[own.length - 1]);
}

/**
 * The bytes, with the quoted value marked if it is there exactly once.
 * @param {string} raw
 * @param {string | undefined} quoted
 */
function markedBytes(raw, quoted) {
  const parts = quoted ? raw.split(quoted) : [];
  if (parts.length !== 2) return [verbatim(raw)];
  return [verbatim(parts[0]), el("mark", {}, quoted), verbatim(parts[1])];
}

/**
 * @param {Evidence} line
 * @param {string} role
 * @param {boolean} offends
 */
function stepButton(line, role, offends) {
  const { seq, text, from, upstream } = line;
  const side = partiesOf(line, role) && from;
  const direction = partiesOf(line, role)?.join(" to ");
  return el(
    "button",
    {
      type: "button",
      class: `step ${side ? `from-${side}` : "aside"}${upstream ? " upstream" : ""}${offends ? " offends" : ""}`,
    },
    el("span", { class: "seq" }, `#${seq}`),
    side && el("span", { class: "unseen" }, ` ${direction}: `),
    el(
      "span",
      { class: "said" },
      side ? text.replace(/^(->|<-) (upstream: )?/, "") : text,
      offends && el("b", {}, "✕ offending"),
    ),
  );
}

/**
 * The diagram is one tab stop, within which the arrow keys move.
 * @param {HTMLElement[]} buttons
 * @param {(index: number) => void} choose
 */
function wireSteps(buttons, choose) {
  buttons.forEach((button, index) => {
    /** @type {Record<string, number | undefined>} */
    const targets = { ArrowUp: index - 1, ArrowDown: index + 1, Home: 0, End: buttons.length - 1 };
    button.addEventListener("click", () => choose(index));
    button.addEventListener("keydown", (event) => {
      const target = targets[event.key];
      if (target === undefined) return;
      event.preventDefault();
      buttons[target]?.focus();
      buttons[target]?.click();
    });
  });
}

/**
 * @param {Break} broken
 * @param {string} role the side that broke the requirement
 * @param {string} [id] that requirement's
 */
export function exchange({ evidence = [], observed }, role, id = "") {
  if (!evidence.length) return undefined;
  const quoted = quotedIn(observed);
  const offending = findOffending(evidence, role, observed, id);
  const buttons = evidence.map((line, index) => stepButton(line, role, index === offending));
  const caption = el("figcaption", { class: "caption", "aria-live": "polite" });
  const bytes = el("pre", { tabindex: "0" });
  const otherSide = el("div", { class: "other-side" });

  /** @param {number} chosen */
  function choose(chosen) {
    const { seq, raw, text } = evidence[chosen];
    buttons.forEach((button, index) => {
      button.setAttribute("aria-pressed", String(index === chosen));
      button.tabIndex = index === chosen ? 0 : -1;
    });
    caption.textContent = raw === undefined ? `Event #${seq}` : `Raw bytes of #${seq}`;
    bytes.replaceChildren(...markedBytes(raw ?? text, chosen === offending ? quoted : undefined));
    const other = role === "gateway" && counterpartOf(evidence, chosen);
    otherSide.replaceChildren();
    if (other) {
      const way = partiesOf(other, role)?.join(" to ");
      otherSide.append(
        el("div", { class: "caption" }, `On the other side: #${other.seq}, ${way}`),
        el("pre", { tabindex: "0" }, verbatim(other.raw ?? "")),
      );
    }
    // At first the pane is not yet in the page, and so has no layout.
    requestAnimationFrame(() => {
      const mark = bytes.querySelector("mark");
      bytes.scrollTop = mark ? mark.offsetTop - bytes.clientHeight / 2 : 0;
    });
  }
  wireSteps(buttons, choose);
  choose(offending < 0 ? evidence.length - 1 : offending);

  const lanes = role === "gateway" ? ["client", role, "upstream"] : ["client", "server"];
  const actors = lanes.map((side) =>
    el("span", { class: side === role ? "judged" : "" }, side === role ? `${side} (judged)` : side),
  );
  return el(
    "div",
    { class: "exchange" },
    el(
      "div",
      { class: `diagram lanes-${lanes.length}`, role: "group", "aria-label": "The exchange" },
      el("div", { class: "actors" }, ...actors),
      el("div", { class: "steps" }, ...buttons),
    ),
    el("figure", { class: "bytes" }, caption, bytes, otherSide),
  );
}
