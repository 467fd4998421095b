/* A summary for a pull request, in GitHub's and GitLab's Markdown.
 *
 * Text from the results appears only as code. Backslashes would stop markup, but not the mentions,
 * issue references and links that a forge finds in the rendered text. */
#include <string.h>

#include "harness/base/text.h"
#include "harness/judge/verdict.h"
#include "reports/comparison.h"
#include "reports/outcome.h"
#include "reports/points.h"
#include "reports/repeats.h"
#include "reports/report.h"
#include "reports/wording.h"

/* GitHub refuses a comment of more than 65536 characters. */
enum { MOST_BYTES = 60000, LONGEST_LINE = 1000 };

static void add_fence(buf *out, const char *text, size_t least) {
  for (const char *at = strchr(text, '`'); at; at = strchr(at + strspn(at, "`"), '`'))
    least = strspn(at, "`") >= least ? strspn(at, "`") + 1 : least;
  while (least--)
    buf_putc(out, '`');
}

static void add_clipped(buf *out, const char *text, size_t len, size_t most) {
  size_t kept = len < most ? len : most;
  while (kept < len && (text[kept] & 0xC0) == 0x80)
    kept--;
  buf_printf(out, "%.*s%s", (int)kept, text, kept < len ? "..." : "");
}

/* `line` is printable. A bar would end a table's cell even here, and readers disagree on how one is
 * escaped after a backslash, so it is written as its code. */
static void add_span(buf *out, const buf *line) {
  buf clipped = {0};
  buf text = {0};
  add_clipped(&clipped, buf_text(line), line->len, LONGEST_LINE);
  text_add_replaced(&text, buf_text(&clipped), "|", "\\u007c");
  const char *padding = !text.len || strchr(text.data, '`') ? " " : "";
  add_fence(out, buf_text(&text), 1);
  buf_printf(out, "%s%s%s", padding, buf_text(&text), padding);
  add_fence(out, buf_text(&text), 1);
  buf_free(&clipped);
  buf_free(&text);
}

static void add_filled(buf *out, const char *pattern, const cJSON *object) {
  buf line = {0};
  wording_fill(&line, pattern, object);
  add_span(out, &line);
  buf_free(&line);
}

static void add_block(buf *out, const char *lines) {
  buf text = {0};
  for (const char *line = lines; *line; line += strcspn(line, "\n") + 1) {
    add_clipped(&text, line, strcspn(line, "\n"), LONGEST_LINE);
    buf_putc(&text, '\n');
  }
  add_fence(out, buf_text(&text), 3);
  buf_printf(out, "text\n%s", buf_text(&text));
  add_fence(out, buf_text(&text), 3);
  buf_putc(out, '\n');
  buf_free(&text);
}

static bool is_plain_link(const char *link) {
  static const char plain[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz"
                              "0123456789-._~:/?#=%+";
  return strncmp(link, "https://", strlen("https://")) == 0 && !link[strspn(link, plain)];
}

static void add_headline(buf *out, const cJSON *results) {
  static const char *const marks[] = {"✅", "⚠️", "⏸️", "❌", "⛔"};
  outcome o = outcome_of(results);
  buf_printf(out, "%s %s", marks[o.kind], o.headline);
  outcome_add_caveats(out, results);
}

static void add_subject(buf *out, const cJSON *results) {
  buf line = {0};
  wording_judged(&line, results);
  wording_transports(&line, results);
  add_span(out, &line);
  buf_free(&line);
}

static void add_totals(buf *out, const cJSON *results) {
  buf_puts(out,
           "| Requirements | Scenario runs | Coverage (judged/applicable) |\n|---|---|---|\n| ");
  outcome_add_counts(out, results, "requirements");
  buf_puts(out, " | ");
  outcome_add_counts(out, results, "scenarios");
  buf_puts(out, " | ");
  outcome_add_coverage(out, results, ", ");
  buf_puts(out, " |\n");
}

/* Adds and empties `item` if there is room for it, and returns 1 if there was not. */
static int add_if_room(buf *out, buf *item) {
  bool fits = out->len + item->len <= MOST_BYTES;
  if (fits)
    buf_puts(out, buf_text(item));
  buf_free(item);
  return !fits;
}

static int add_point(buf *out, const point *p) {
  buf item = {0};
  buf lines = {0};
  buf_printf(&item, "\n**%s** ", point_label(p));
  add_span(&item, &p->name);
  if (is_plain_link(p->link))
    buf_printf(&item, " ([specification](%s))", p->link);
  buf_puts(&item, "\n\n");
  /* The detail of a broken requirement already says what its message does. */
  if (!*p->link || !p->detail.len)
    buf_printf(&lines, "%-9s %s\n", "message", buf_text(&p->message));
  buf_puts(&lines, buf_text(&p->detail));
  add_block(&item, buf_text(&lines));
  buf_free(&lines);
  return add_if_room(out, &item);
}

static int add_points(buf *out, const point_list *list, bool blocking, const char *heading) {
  int left_out = 0;
  for (const point *p = list->items; p < list->items + list->count; p++) {
    if (!p->is_news || p->is_blocker || point_blocks(p) != blocking)
      continue;
    buf_puts(out, heading);
    heading = "";
    left_out += add_point(out, p);
  }
  return left_out;
}

static int add_blockers(buf *out, const cJSON *results) {
  const cJSON *blockers = json_get(json_get(results, "gate"), "blockers");
  int left_out = 0;
  if (json_first(blockers))
    buf_puts(out, "\n### What blocks the gate\n\n");
  row_index repeats = repeats_of_blockers(results);
  json_each (blocker, blockers) {
    const row_entry *lead = repeats_lead(&repeats, blocker);
    if (!lead)
      continue;
    buf item = {0};
    buf line = {0};
    wording_blocker(&line, blocker);
    if (lead->next && json_get(blocker, "revision")) {
      buf_puts(&line, "; also at ");
      repeats_add_revisions(&line, lead->next);
    }
    buf_puts(&item, "- ");
    add_span(&item, &line);
    if (*json_text(blocker, "advice")) {
      buf_puts(&item, "\n  - ");
      add_filled(&item, "{advice}", blocker);
    }
    buf_putc(&item, '\n');
    left_out += add_if_room(out, &item);
    buf_free(&line);
  }
  row_index_free(&repeats);
  return left_out;
}

static int add_unexercised(buf *out, const cJSON *results) {
  const char *heading = "\n<details><summary>Requirements that were not exercised</summary>\n\n";
  int left_out = 0;
  row_index repeats = repeats_of_requirements(results);
  json_each (row, json_get(results, "requirements")) {
    const row_entry *lead = repeats_lead(&repeats, row);
    if (!lead || verdict_of(row) != VERDICT_NOT_EXERCISED)
      continue;
    buf line = {0};
    wording_fill(&line, "{id} ({level}, ", row);
    repeats_add_revisions(&line, lead);
    wording_fill(&line, ", {role}): {reason}", row);
    buf item = {0};
    buf_puts(out, heading);
    heading = "";
    buf_puts(&item, "- ");
    add_span(&item, &line);
    buf_free(&line);
    buf_putc(&item, '\n');
    left_out += add_if_room(out, &item);
  }
  row_index_free(&repeats);
  if (!*heading)
    buf_puts(out, "\n</details>\n");
  return left_out;
}

static void add_left_out(buf *out, int count) {
  if (count)
    buf_printf(out, "\nThere was no room for %d more; `report.html` has them all.\n", count);
}

void report_markdown(buf *out, const cJSON *results, report_style style) {
  (void)style;
  buf_puts(out, "## MCP conformance: ");
  add_headline(out, results);
  buf_puts(out, "\n\n");
  add_filled(out, "mcpspar {version}", json_get(results, "tool"));
  buf_puts(out, " judged ");
  add_subject(out, results);
  if (json_get(results, "catalogue")) {
    buf_puts(out, " against catalogue ");
    add_filled(out, "{version}", json_get(results, "catalogue"));
  }
  buf_puts(out,
           json_flag(json_get(results, "gate"), "passed") ? ". The gate is met.\n\n" : ".\n\n");
  add_totals(out, results);
  point_list list = points_of(results);
  int left_out = add_points(out, &list, true, "\n### What to fix\n");
  left_out += add_blockers(out, results);
  left_out += add_points(out, &list, false, "\n### Warnings and known failures\n");
  json_each (notice, json_get(results, "notices")) {
    buf item = {0};
    buf_puts(&item, "\n**note** ");
    add_filled(&item, "{message}", notice);
    buf_putc(&item, '\n');
    left_out += add_if_room(out, &item);
  }
  left_out += add_unexercised(out, results);
  add_left_out(out, left_out);
  points_free(&list);
}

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
    add_filled(&item, "{id} ({level}, {revision}, {role})", row);
    buf_puts(&item, " |");
    json_each (cell, json_get(row, "cells"))
      add_cell(&item, cell);
    buf_putc(&item, '\n');
    left_out += add_if_room(out, &item);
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
    add_subject(out, results);
    buf_puts(out, " | ");
    add_headline(out, results);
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
  add_left_out(out, left_out);
  cJSON_Delete(comparison);
}
