/* Several subjects in Markdown: who they are, then a column for each. */
#include "reports/comparison.h"
#include "reports/markdown_parts.h"
#include "reports/outcome.h"
#include "reports/wording.h"
#include "reports/writers.h"

static void add_cell(buf *out, const requirement_row *cell) {
  static const char *const marks[VERDICT_END] = {[VERDICT_PASS] = "✅ ",
                                                 [VERDICT_ERROR] = "⛔ ",
                                                 [VERDICT_WARN] = "⚠️ ",
                                                 [VERDICT_FAIL] = "❌ "};
  buf_putc(out, ' ');
  buf_puts(out, cell ? marks[cell->waived ? VERDICT_WARN : cell->verdict] : NULL);
  buf_printf(out, "%s |", cell ? outcome_label(cell) : "-");
}

static int add_table(buf *out, comparison lines, size_t columns, bool differing) {
  buf_puts(out, "| Requirement |");
  for (size_t i = 1; i <= columns; i++)
    buf_printf(out, " %zu |", i);
  buf_puts(out, "\n|---|");
  for (size_t i = 1; i <= columns; i++)
    buf_puts(out, "---|");
  buf_putc(out, '\n');
  int left_out = 0;
  list_each (line, lines) {
    if (line->differs != differing)
      continue;
    const requirement_row *row = line->row;
    buf name = {0};
    buf item = {0};
    wording_format(&name, "%s (%s, %s, %s)", row->id, level_names[row->level], row->revision,
                   row->role);
    buf_puts(&item, "| ");
    markdown_add_span(&item, &name);
    buf_free(&name);
    buf_puts(&item, " |");
    list_each (cell, line->cells)
      add_cell(&item, cell);
    buf_putc(&item, '\n');
    left_out += markdown_add_if_room(out, &item);
  }
  return left_out;
}

void compare_markdown(buf *out, results_list subjects, report_style style) {
  (void)style;
  buf_printf(out, "## MCP conformance of %zu subjects\n\n", subjects.count);
  buf_puts(out, "| | Subject | Outcome | Requirements | Coverage |\n|---|---|---|---|---|\n");
  int position = 0;
  list_each (r, subjects) {
    buf_printf(out, "| %d | ", ++position);
    markdown_add_subject(out, r);
    buf_puts(out, " | ");
    markdown_add_headline(out, r);
    buf_puts(out, " | ");
    outcome_add_requirement_counts(out, r);
    buf_puts(out, " | ");
    outcome_add_coverage(out, r, ", ");
    buf_puts(out, " |\n");
  }
  comparison lines = comparison_of(subjects);
  buf_puts(out, "\n### Where they differ\n\n");
  int left_out = add_table(out, lines, subjects.count, true);
  buf_puts(out, "\n<details><summary>The other requirements</summary>\n\n");
  left_out += add_table(out, lines, subjects.count, false);
  buf_puts(out, "\n</details>\n");
  markdown_add_left_out(out, left_out);
}
