/* Several subjects in the terminal: who they are, then a column for each. */
#include "reports/color.h"
#include "reports/comparison.h"
#include "reports/outcome.h"
#include "reports/wording.h"
#include "reports/writers.h"

enum { COLUMN = WIDE_VERDICT + 1 };

static void add_subject(buf *out, report_style style, const results *r, int position) {
  buf_printf(out, "\n[%d] ", position);
  wording_judged(out, r);
  wording_transports(out, r);
  buf_puts(out, "\n    ");
  color_headline(out, style, r);
  outcome_add_caveats(out, r);
  buf_puts(out, "\n    ");
  outcome_add_requirement_counts(out, r);
  buf_puts(out, "; coverage ");
  outcome_add_coverage(out, r, " ");
  buf_putc(out, '\n');
  list_each (b, results_blockers(r)) {
    buf_puts(out, "    blocked: ");
    wording_blocker(out, b);
    buf_putc(out, '\n');
  }
}

static void add_line(buf *out, report_style style, const comparison_line *line) {
  buf_puts(out, line->differs ? "* " : "  ");
  list_each (cell, line->cells) {
    if (cell)
      color_verdict(out, style, cell->verdict, cell->waived, COLUMN);
    else
      color_text(out, style, DIM, COLUMN, "-");
  }
  wording_format(out, "%s (%s)\n", line->row->id, level_names[line->row->level]);
}

void compare_text(buf *out, results_list subjects, report_style style) {
  buf columns = {0};
  int count = 0;
  buf_printf(out, "mcpspar compared %zu subjects\n", subjects.count);
  list_each (r, subjects) {
    int column = 2 + count * COLUMN;
    add_subject(out, style, r, ++count);
    buf_printf(&columns, "%*s[%d]", column - (int)columns.len, "", count);
  }
  comparison lines = comparison_of(subjects);
  const requirement_row *previous = NULL;
  int differing = 0;
  list_each (line, lines) {
    if (color_heading(out, style, line->row, previous))
      buf_printf(out, "%s\n", buf_text(&columns));
    add_line(out, style, line);
    differing += line->differs;
    previous = line->row;
  }
  buf_printf(out, "\nThe verdicts differ on %d requirement%s (*)\n", differing,
             differing == 1 ? "" : "s");
  buf_free(&columns);
}
