// Uses the reports that tests/e2e/test_html.py has left in the working folder.
import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { after, test } from "node:test";
import { pathToFileURL } from "node:url";
import { chromium } from "playwright-core";

/** @typedef {import("playwright-core").Page} Page */

const BROKEN = "mrtr:retry:echoes-state";

const browser = await chromium.launch({
  executablePath: process.env.CHROMIUM,
  chromiumSandbox: process.getuid?.() !== 0,
});
after(() => browser.close());

/**
 * A test of one report. It also fails if the page errs, opens a dialog or asks for anything else.
 * @param {string} title
 * @param {string} folder
 * @param {(page: Page) => Promise<void>} body
 * @param {import("playwright-core").BrowserContextOptions} [options]
 */
function testReport(title, folder, body, options) {
  test(title, async (t) => {
    const page = await browser.newPage({ offline: true, ...options });
    t.after(() => page.close());
    /** @type {string[]} */
    const surprises = [];
    page.on("pageerror", (error) => surprises.push(error.message));
    page.on("console", (message) => surprises.push(message.text()));
    page.on("dialog", (dialog) => (surprises.push("a dialog"), dialog.dismiss()));
    page.on("request", (request) => request.isNavigationRequest() || surprises.push(request.url()));
    await page.goto(pathToFileURL(`${folder}/report.html`).href);
    await body(page);
    assert.deepEqual(surprises, []);
  });
}

/** @type {(page: Page, selector: string) => Promise<string[]>} */
const texts = (page, selector) => page.locator(selector).allTextContents();

/** @type {(page: Page, selector: string) => Promise<string>} */
const text = (page, selector) => page.locator(selector).innerText();

/** @param {Page} page */
const listed = (page) => texts(page, ".requirements [scope=row] code");

/** @type {(page: Page, selector: string) => Promise<void>} */
async function tabTo(page, selector) {
  for (let presses = 0; !(await page.locator(`${selector}:focus`).count()); presses++) {
    assert.ok(presses < 100, `the keyboard does not reach ${selector}`);
    await page.keyboard.press("Tab");
  }
}

testReport("the verdict, the coverage and the gate come first", "failed", async (page) => {
  assert.match(await page.title(), /^FAILED: the client mcpspar-reference/);
  assert.match(await text(page, ".verdict"), /^FAILED\s+1 requirement failed, gate not met/);
  assert.match(
    await text(page, ".meter >> nth=0"),
    /^MUST coverage, summed over 5 revisions\s+\d+% \d+ of \d+ judged\s+1 fail/,
  );
  assert.match(
    await text(page, "#gate"),
    /mrtr:retry:follows-bare-state \(2026-07-28, client\)[^]*Advice/,
  );
});

testReport(
  "a failure shows its exchange, its bytes, its source and its command",
  "failed",
  async (page) => {
    assert.deepEqual(await texts(page, ".from-client .said"), [
      "tools/call (id 2)",
      "tools/call (id 3)✕ offending",
    ]);
    assert.equal(await page.locator(".from-server").count(), 1);
    assert.match(await text(page, ".bytes pre"), /^POST \/mcp HTTP\/1.1\\r\n[^]*"id":3/);
    assert.equal(await text(page, "mark"), '"a b/c=="');
    assert.match((await page.getAttribute(".failure a", "href")) ?? "", /^https:.*\/mrtr#/);
    const recorded = await page.getAttribute("a[href^='transcripts/']", "href");
    assert.ok(existsSync(`failed/${recorded}`));

    await page.selectOption(".where select", { index: 1 });
    assert.match(await text(page, ".bytes pre"), /^\{"id":3/);
    await page.getByRole("button", { name: "Copy" }).click();
    await page.getByRole("button", { name: "Copied" }).waitFor();
    assert.match(await page.evaluate(() => navigator.clipboard.readText()), /--transport stdio/);
  },
  { permissions: ["clipboard-read", "clipboard-write"] },
);

testReport("the table is by page, and can be searched and filtered", "failed", async (page) => {
  const all = await listed(page);
  const table = page.locator("#requirements");
  await table.getByRole("searchbox").fill("RETRY exactly");
  assert.deepEqual(await listed(page), [BROKEN]);
  assert.deepEqual(await texts(page, ".requirements .page"), ["basic/patterns/mrtr"]);
  assert.equal(await table.getByRole("status").innerText(), `1 of ${all.length} requirements`);
  await table.getByRole("searchbox").fill("");
  await table.getByLabel("Level").selectOption("SHOULD");
  assert.deepEqual(new Set(await texts(page, ".requirements .tag")), new Set(["SHOULD"]));
  await table.getByRole("checkbox", { name: "fail" }).check();
  assert.deepEqual(await listed(page), []);
  await table.getByLabel("Level").selectOption("");
  assert.deepEqual(await listed(page), [BROKEN]);
});

testReport("the keyboard is enough", "failed", async (page) => {
  await tabTo(page, ".step.offends");
  await page.keyboard.press("ArrowUp");
  assert.match(await text(page, ".bytes pre"), /^HTTP\/1.1 200[^]*"a\+b\/c=="/);
  await page.keyboard.press("/");
  await page.keyboard.type("echoes-state");
  assert.deepEqual(await listed(page), [BROKEN]);

  // The link has to reopen the failure each time, though the address changes only the first time.
  for (let time = 0; time < 2; time++) {
    await tabTo(page, ".requirements td a");
    await page.keyboard.press("Enter");
    await page.locator(".failure[open] summary:focus").waitFor();
    await page.keyboard.press("Enter");
    assert.equal(await page.locator(".failure[open]").count(), 0);
  }
});

testReport(
  "a gateway's failure has three lanes, and the message on both sides",
  "gateway",
  async (page) => {
    const lanes = await page.locator(".actors span").allTextContents();
    assert.deepEqual(lanes, ["client", "gateway (judged)", "upstream"]);
    const front = await page.locator(".step .said").first().boundingBox();
    const behind = await page.locator(".step.offends .said").boundingBox();
    assert.ok(front && behind && Math.abs(front.x + front.width - behind.x) < 2);
    assert.match(await text(page, ".bytes > pre"), /9007199254740992/);
    assert.match(await text(page, ".other-side"), /client to gateway[^]*9007199254740993/);
  },
);

testReport("a failure at four revisions has one card", "repeated", async (page) => {
  assert.equal(await page.locator(".failure").count(), 1);
  assert.match(await text(page, ".verdict"), /1 requirement failed/);
  await page.selectOption(".where select", { index: 3 });
  assert.match(await text(page, ".failure .command"), /--revision 2024-11-05/);
  assert.match((await page.getAttribute(".failure a", "href")) ?? "", /\/2024-11-05\//);
  await page.locator(".failure > summary").click();
  await page.locator(".requirements td a").last().click();
  await page.locator(".failure[open] > summary:focus").waitFor();
});

testReport("a known failure is no clean pass", "known", async (page) => {
  assert.match(await text(page, ".verdict.qualified"), /^PASSED\s+with 1 known from the baseline/);
  await page.locator(".failure summary", { hasText: "known" }).click();
  await page.locator(".step.offends").waitFor();
});

testReport("a subject that was never reached says why", "unreached", async (page) => {
  assert.equal(await text(page, ".verdict strong"), "COULD NOT JUDGE");
  assert.match(await text(page, "#attention"), /<i>last words/);
});

testReport("odd results give no script link and no empty command", "odd", async (page) => {
  assert.match(await text(page, ".verdict"), /incomplete/);
  assert.equal(await page.locator("a:not([href^='#']), .command").count(), 0);
});

testReport("a later message is not blamed for an earlier one's value", "odd", async (page) => {
  assert.match(await text(page, ".step >> nth=-1"), /ping/);
  assert.match(await text(page, ".step.offends"), /tools\/call \(id 3\)/);
});

testReport("a subject's text stays text", "hostile", async (page) => {
  const markup = "</script><script>alert(1)</script><!--<img src=x>";
  for (const selector of ["h1", ".contrast", ".bytes pre"]) {
    assert.ok((await text(page, selector)).includes(markup), selector);
  }
  assert.ok((await page.title()).includes(markup));
  assert.ok((await text(page, "h1")).includes("x\\u0000\\u001b[2J\\u0085\\ud800\\uffff\\u202e##["));
  assert.equal(await page.locator("img, h1 *").count(), 0);
  assert.equal(await page.locator("script").count(), 2);
});

testReport(
  "without scripts there is the terminal's report",
  "hostile",
  async (page) => {
    assert.match(await text(page, "body"), /<img src=x>[^]*FAIL {2}test:own:holds[^]*FAILED/);
  },
  { javaScriptEnabled: false },
);

testReport("a thousand runs are drawn as they are asked for", "large", async (page) => {
  assert.equal(await page.locator(".run").count(), 50);
  await page.getByRole("button", { name: "Show more (952 left)" }).click();
  assert.equal(await page.locator(".run").count(), 100);
  await page.getByRole("searchbox", { name: "Search scenario runs" }).fill("many/0999");
  await page.locator(".run summary").click();
  assert.equal(await text(page, ".run .links"), BROKEN);
});

testReport("subjects stand side by side", "compared", async (page) => {
  assert.deepEqual(await texts(page, ".verdict strong"), ["PASSED", "FAILED", "FAILED"]);
  assert.equal(await page.locator("img").count(), 0);
  await page.getByLabel("Agreement").selectOption("Verdicts differ");
  assert.deepEqual(await listed(page), [BROKEN]);
  assert.deepEqual(await texts(page, ".requirements .chip"), ["✓pass", "✕fail"]);
  await page.locator(".requirements td a").click();
  assert.match(await text(page, ".failure:target summary"), new RegExp(BROKEN));
});

testReport(
  "a phone needs no sideways scrolling",
  "hostile",
  async (page) =>
    assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 375),
  { viewport: { width: 375, height: 700 } },
);

testReport(
  "the theme is the system's until it is switched",
  "failed",
  async (page) => {
    const background = () => page.evaluate(() => getComputedStyle(document.body).backgroundColor);
    assert.match(await background(), /^rgb\(\d\d,/);
    await page.getByRole("button", { name: "Light theme" }).click();
    assert.match(await background(), /^rgb\(2\d\d,/);
  },
  { colorScheme: "dark" },
);

testReport(
  "a cell of a matrix names the side at fault, and opens to each exchange",
  "matrix",
  async (page) => {
    const words = ["worked", "list failed; server at fault"];
    const both = [...words, "worked; server broke a rule", ...words, "worked"];
    assert.deepEqual(await texts(page, ".matrix td small"), both);
    await page.locator(".matrix td a").nth(1).click();
    await page.locator("#tours .stop[open] .step").last().waitFor();
    assert.match(await text(page, "#tours .stop[open]"), /prompts\/list[^]*error -32603/);
    await page.locator("#tours .stop summary", { hasText: "cancellation" }).click();
    await page.locator("#tours .step", { hasText: "notifications/cancelled" }).waitFor();
  },
);
