/* An SVG badge. It holds nothing that the subject sent. */
#include <inttypes.h>
#include <string.h>

#include "reports/outcome.h"
#include "reports/own_tests.h"
#include "reports/writers.h"

#define LABEL "MCP conformance"

/* The text is fitted to its box, so the width need not be exact for the reader's font. */
enum { NARROW_LETTER = 4, LETTER = 7, PADDING = 7 };

static int text_width(const char *text) {
  int width = 0;
  for (const char *at = text; *at; at++)
    width += strchr(" ,/fijlrt", *at) ? NARROW_LETTER : LETTER;
  return width;
}

static void add_count(buf *out, int count, const char *what) {
  if (count)
    buf_printf(out, ", %d %s%s", count, what, count > 1 ? "s" : "");
}

static void add_message(buf *out, const results *r, outcome o) {
  static const char *const words[] = {"passed", "passed", "incomplete", "failed", "not judged"};
  level_coverage must = r->coverage.of[LEVEL_MUST];
  buf_puts(out, words[o.kind]);
  if (o.kind == OUTCOME_QUALIFIED && r->filtered)
    buf_puts(out, " in part");
  if (!o.complete && o.kind != OUTCOME_INCOMPLETE)
    buf_puts(out, ", incomplete");
  add_count(out, o.failed, "failure");
  add_count(out, o.known, "known failure");
  add_count(out, o.warnings, "warning");
  if (o.kind <= OUTCOME_QUALIFIED && must.applicable)
    buf_printf(out, ", %" PRId64 "/%" PRId64 " MUST judged", must.judged, must.applicable);
  if (own_tests_count(r, "counted"))
    buf_printf(out, ", %d more by own tests", own_tests_count(r, "counted"));
}

static void add_text(buf *out, int left, const char *text) {
  buf_printf(
      out,
      "<text x=\"%d\" y=\"14\" textLength=\"%d\" lengthAdjust=\"spacingAndGlyphs\">%s</text>\n",
      left + PADDING, text_width(text), text);
}

void report_badge(buf *out, const results *r, report_style style) {
  static const char *const colors[] = {"#1a7f37", "#9a6700", "#6e7781", "#cf222e", "#8250df"};
  (void)style;
  outcome o = outcome_of(r);
  buf message = {0};
  add_message(&message, r, o);
  int left = text_width(LABEL) + 2 * PADDING;
  int right = text_width(buf_text(&message)) + 2 * PADDING;
  buf_printf(out,
             "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"%d\" height=\"20\" role=\"img\">\n"
             "<title>" LABEL ": %s</title>\n"
             "<rect width=\"%d\" height=\"20\" rx=\"3\" fill=\"%s\"/>\n"
             "<path d=\"M3 0H%dV20H3a3 3 0 0 1-3-3V3a3 3 0 0 1 3-3z\" fill=\"#3d444d\"/>\n"
             "<g fill=\"#fff\" font-family=\"Verdana,DejaVu Sans,sans-serif\" font-size=\"11\">\n",
             left + right, buf_text(&message), left + right, colors[o.kind], left);
  add_text(out, 0, LABEL);
  add_text(out, left, buf_text(&message));
  buf_puts(out, "</g>\n</svg>\n");
  buf_free(&message);
}
