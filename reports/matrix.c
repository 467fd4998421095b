#include "reports/matrix.h"

#include <string.h>

#include "harness/base/text.h"
#include "reports/color.h"
#include "reports/wording.h"

void matrix_add_name(buf *out, const matrix_cell *cell) {
  wording_format(out, "%s -> %s (%s, %s)", cell->client, cell->server,
                 cell->revision ? cell->revision : cell->era, cell->transport);
}

static void add_step_names(buf *out, const char *prefix, const matrix_cell *cell, verdict v) {
  list_each (step, cell->steps) {
    if (step->verdict != v)
      continue;
    wording_format(out, "%s%s", prefix, step->name);
    prefix = ", ";
  }
}

void matrix_add_outcome(buf *out, const matrix_cell *cell) {
  if (cell->reason)
    wording_text(out, cell->reason);
  else if (cell->worked)
    add_step_names(out, "worked: ", cell, VERDICT_PASS);
  else
    add_step_names(out, "did not work: ", cell, VERDICT_FAIL);
  wording_list(out, "; at fault: ", cell->at_fault, " and ");
}

static void add_broken(buf *out, const char *indent, const results *r, const scenario_run *run) {
  texts ids = {0};
  list_each (f, run->findings) {
    if (verdict_is_broken(f->verdict))
      texts_merge(r->arena, &ids, TEXTS(f->id));
  }
  if (!ids.count)
    return;
  wording_format(out, "%sthe %s", indent, run->role);
  wording_list(out, " broke ", ids, ", ");
  buf_putc(out, '\n');
}

void matrix_add_details(buf *out, const char *indent, const results *r, const matrix_cell *cell,
                        bool all) {
  list_each (step, cell->steps) {
    if (!all && step->verdict != VERDICT_FAIL)
      continue;
    wording_format(out, "%s%s: %s", indent, step->name, verdict_names[step->verdict]);
    if (step->at_fault)
      wording_format(out, ", by the %s", step->at_fault);
    if (step->reason)
      wording_format(out, ": %s", step->reason);
    buf_putc(out, '\n');
  }
  list_each (run, r->scenarios) {
    if (cell_has_run(cell, run))
      add_broken(out, indent, r, run);
  }
}

void matrix_add_text(buf *out, const results *r, report_style style) {
  enum { PUNCTUATION = sizeof " ->  (2026-07-28, stdio) " };
  size_t width = 0;
  list_each (cell, r->matrix) {
    size_t own = strlen(cell->client) + strlen(cell->server) + PUNCTUATION;
    width = own > width ? own : width;
  }
  buf_puts(out, r->matrix.count ? "\n" : "");
  list_each (cell, r->matrix) {
    buf name = {0};
    matrix_add_name(&name, cell);
    color_verdict(out, style, cell->verdict, cell->waived, WIDE_VERDICT);
    buf_printf(out, " %-*s", (int)width, buf_text(&name));
    matrix_add_outcome(out, cell);
    buf_putc(out, '\n');
    matrix_add_details(out, "      ", r, cell, style.verbose);
    buf_free(&name);
  }
}
