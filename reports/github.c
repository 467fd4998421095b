/* GitHub Actions' workflow commands, which its runner turns into annotations. */
#include "reports/outcome.h"
#include "reports/own_tests.h"
#include "reports/points.h"
#include "reports/wording.h"
#include "reports/writers.h"

/* GitHub shows ten errors and ten warnings of a step. The outcome may be one of either. */
enum { MOST_OF_A_LEVEL = 9 };

static void add_escaped(buf *out, const char *text, bool property) {
  for (const char *at = text; *at; at++) {
    bool special = *at == '%' || *at == '\n' || (property && (*at == ':' || *at == ','));
    buf_printf(out, special ? "%%%02X" : "%c", *at);
  }
}

/* Empties both buffers. */
static void add_command(buf *out, const char *severity, buf *title, buf *message) {
  buf_printf(out, "::%s title=", severity);
  add_escaped(out, buf_text(title), true);
  buf_puts(out, "::");
  add_escaped(out, buf_text(message), false);
  buf_putc(out, '\n');
  buf_free(title);
  buf_free(message);
}

static void add_outcome(buf *out, const results *r, int left_out) {
  static const char *const levels[] = {"notice", "warning", "warning", "error", "error"};
  outcome o = outcome_of(r);
  buf title = {0};
  buf message = {0};
  buf_printf(&title, "mcpspar: %s", o.headline);
  outcome_add_caveats(&title, r);
  buf_puts(&message, "Judged ");
  wording_judged(&message, r);
  buf_puts(&message, "\nRequirements: ");
  outcome_add_requirement_counts(&message, r);
  buf_puts(&message, "\nCoverage: ");
  outcome_add_coverage(&message, r, ", ");
  wording_own_tests(&message, "\nOwn tests: ", r);
  wording_catalogue(&message, "\nCatalogue: ", r);
  if (left_out)
    buf_printf(&message, "\nThere was no room for %d more annotations; report.html has them all.",
               left_out);
  add_command(out, levels[o.kind], &title, &message);
}

static void add_point(buf *out, const point *p) {
  buf title = {0};
  buf message = {0};
  buf_printf(&title, "%s: %s", point_label(p), buf_text(&p->name));
  buf_puts(&message, buf_text(&p->message));
  if (p->detail.len)
    buf_printf(&message, "\n%.*s", (int)p->detail.len - 1, p->detail.data);
  add_command(out, point_blocks(p) ? "error" : "warning", &title, &message);
}

void report_github(buf *out, const results *r, report_style style) {
  (void)style;
  point_list list = points_of(r);
  buf commands = {0};
  int counts[2] = {0};
  int left_out = 0;
  point_news news = points_news(r->arena, &list);
  list_each (p, news) {
    if (counts[point_blocks(p)]++ < MOST_OF_A_LEVEL)
      add_point(&commands, p);
    else
      left_out++;
  }
  add_outcome(out, r, left_out);
  buf_puts(out, buf_text(&commands));
  buf_free(&commands);
  points_free(&list);
}

void compare_github(buf *out, results_list subjects, report_style style) {
  list_each (r, subjects)
    report_github(out, r, style);
}
