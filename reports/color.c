#include "reports/color.h"

#include <string.h>

#include "harness/base/text.h"
#include "reports/outcome.h"
#include "reports/wording.h"

void color_text(buf *out, report_style style, color which, int width, const char *text) {
  if (style.color)
    buf_printf(out, "\033[%dm%s\033[0m", (int)which, text);
  else
    buf_puts(out, text);
  buf_printf(out, "%*s", width > (int)strlen(text) ? width - (int)strlen(text) : 0, "");
}

void color_verdict(buf *out, report_style style, verdict v, bool waived, int width) {
  static const struct {
    const char *text;
    color color;
  } labels[VERDICT_END] = {
      [VERDICT_PENDING] = {"pending", DIM},
      [VERDICT_NOT_APPLICABLE] = {"not-applicable", DIM},
      [VERDICT_NOT_EXERCISED] = {"not-exercised", YELLOW},
      [VERDICT_PASS] = {"pass", GREEN},
      [VERDICT_ERROR] = {"ERROR", MAGENTA},
      [VERDICT_WARN] = {"WARN", YELLOW},
      [VERDICT_FAIL] = {"FAIL", RED},
  };
  color_text(out, style, waived ? DIM : labels[v].color, width, waived ? "known" : labels[v].text);
}

void color_headline(buf *out, report_style style, const results *r) {
  static const color colors[] = {GREEN, YELLOW, YELLOW, RED, MAGENTA};
  outcome o = outcome_of(r);
  color_text(out, style, colors[o.kind], 0, o.headline);
}

bool color_heading(buf *out, report_style style, const requirement_row *row,
                   const requirement_row *previous) {
  if (previous && text_is(previous->revision, row->revision) && text_is(previous->role, row->role))
    return false;
  buf revision = {0};
  wording_text(&revision, row->revision);
  buf_putc(out, '\n');
  color_text(out, style, BOLD, 0, buf_text(&revision));
  wording_format(out, ", %s\n", row->role);
  buf_free(&revision);
  return true;
}
