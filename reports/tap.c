/* TAP version 13, since prove rejects 14. */
#include <string.h>

#include "reports/outcome.h"
#include "reports/points.h"
#include "reports/wording.h"
#include "reports/writers.h"

static void add_escaped(buf *out, const char *text, size_t len, char special) {
  for (size_t i = 0; i < len; i++) {
    if (text[i] == special || text[i] == '\\')
      buf_putc(out, '\\');
    buf_putc(out, text[i]);
  }
}

static void add_diagnostics(buf *out, const point *p) {
  buf_printf(out, "  ---\n  verdict: %s\n  message: \"", p->verdict);
  add_escaped(out, buf_text(&p->message), p->message.len, '"');
  buf_puts(out, p->detail.len ? "\"\n  detail: |\n" : "\"\n");
  for (const char *line = buf_text(&p->detail); *line;) {
    int len = (int)strcspn(line, "\n");
    buf_printf(out, "    %.*s\n", len, line);
    line += len + 1;
  }
  buf_puts(out, "  ...\n");
}

static void add_point(buf *out, const point *p, size_t number) {
  bool ok = p->outcome == POINT_PASSED || p->outcome == POINT_SKIPPED;
  buf_printf(out, "%s %zu - ", ok ? "ok" : "not ok", number);
  /* A bare # in a name would start a directive. */
  add_escaped(out, buf_text(&p->name), p->name.len, '#');
  if (p->outcome == POINT_SKIPPED)
    buf_printf(out, " # SKIP %s: %s", p->verdict, buf_text(&p->message));
  if (p->outcome == POINT_WAIVED)
    buf_puts(out, " # TODO expected by the baseline");
  buf_putc(out, '\n');
  if (p->outcome != POINT_SKIPPED && p->message.len)
    add_diagnostics(out, p);
}

void report_tap(buf *out, const results *r, report_style style) {
  (void)style;
  point_list list = points_of(r);
  buf_printf(out, "TAP version 13\n1..%zu\n", list.count);
  wording_format(out, "# mcpspar %s judged ", r->tool.version);
  wording_judged(out, r);
  wording_catalogue(out, "\n# catalogue ", r);
  buf_printf(out, "\n# %s", outcome_of(r).headline);
  outcome_add_caveats(out, r);
  buf_putc(out, '\n');
  list_each (notice, r->notices)
    wording_field(out, "# ", "notice", notice->message);
  for (size_t i = 0; i < list.count; i++)
    add_point(out, &list.items[i], i + 1);
  points_free(&list);
}
