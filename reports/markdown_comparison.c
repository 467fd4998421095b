/* Several subjects in Markdown: who they are, then a column for each. */
#include "harness/judge/verdict.h"
#include "reports/comparison.h"
#include "reports/markdown_parts.h"
#include "reports/outcome.h"
#include "reports/report.h"

static void add_cell(buf *out, const cJSON *cell) {
  static const char *const marks[VERDICT_COUNT] = {"", "", "✅ ", "⛔ ", "⚠️ ", "❌ "};
  if (cJSON_IsNull(cell))
    buf_puts(out, " - |");
  else
    buf_printf(out, " %s%s |", json_flag(cell, "waived") ? "⚠️ " : marks[verdict_of(cell)],
               outcome_label(cell));
}

static int add_matrix(buf *out, const cJSON *comparison, bool differing) {
  int columns = cJSON_GetArraySize(json_get(comparison, "subjects"));
  buf_puts(out, "| Requirement |");
  for (int i = 1; i <= columns; i++)
    buf_printf(out, " %d |", i);
  buf_puts(out, "\n|---|");
  for (int i = 1; i <= columns; i++)
    buf_puts(out, "---|");
  buf_putc(out, '\n');
  int left_out = 0;
  json_each (row, json_get(comparison, "requirements")) {
    if (json_flag(row, "differs") != differing)
      continue;
    buf item = {0};
    buf_puts(&item, "| ");
    markdown_add_filled(&item, "{id} ({level}, {revision}, {role})", row);
    buf_puts(&item, " |");
    json_each (cell, json_get(row, "cells"))
      add_cell(&item, cell);
    buf_putc(&item, '\n');
    left_out += markdown_add_if_room(out, &item);
  }
  return left_out;
}

void compare_markdown(buf *out, const cJSON *subjects, report_style style) {
  (void)style;
  buf_printf(out, "## MCP conformance of %d subjects\n\n", cJSON_GetArraySize(subjects));
  buf_puts(out, "| | Subject | Outcome | Requirements | Coverage |\n|---|---|---|---|---|\n");
  int position = 0;
  json_each (results, subjects) {
    buf_printf(out, "| %d | ", ++position);
    markdown_add_subject(out, results);
    buf_puts(out, " | ");
    markdown_add_headline(out, results);
    buf_puts(out, " | ");
    outcome_add_counts(out, results, "requirements");
    buf_puts(out, " | ");
    outcome_add_coverage(out, results, ", ");
    buf_puts(out, " |\n");
  }
  cJSON *comparison = comparison_of(subjects);
  buf_puts(out, "\n### Where they differ\n\n");
  int left_out = add_matrix(out, comparison, true);
  buf_puts(out, "\n<details><summary>The other requirements</summary>\n\n");
  left_out += add_matrix(out, comparison, false);
  buf_puts(out, "\n</details>\n");
  markdown_add_left_out(out, left_out);
  cJSON_Delete(comparison);
}
