/* A summary for a pull request, in GitHub's and GitLab's Markdown. */
#include <string.h>

#include "harness/judge/verdict.h"
#include "reports/markdown_parts.h"
#include "reports/outcome.h"
#include "reports/points.h"
#include "reports/repeats.h"
#include "reports/report.h"
#include "reports/wording.h"

static bool is_plain_link(const char *link) {
  static const char plain[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz"
                              "0123456789-._~:/?#=%+";
  return strncmp(link, "https://", strlen("https://")) == 0 && !link[strspn(link, plain)];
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

static int add_point(buf *out, const point *p) {
  buf item = {0};
  buf lines = {0};
  buf_printf(&item, "\n**%s** ", point_label(p));
  markdown_add_span(&item, &p->name);
  if (is_plain_link(p->link))
    buf_printf(&item, " ([specification](%s))", p->link);
  buf_puts(&item, "\n\n");
  /* The detail of a broken requirement already says what its message does. */
  if (!*p->link || !p->detail.len)
    buf_printf(&lines, "%-9s %s\n", "message", buf_text(&p->message));
  buf_puts(&lines, buf_text(&p->detail));
  markdown_add_block(&item, buf_text(&lines));
  buf_free(&lines);
  return markdown_add_if_room(out, &item);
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
    markdown_add_span(&item, &line);
    if (*json_text(blocker, "advice")) {
      buf_puts(&item, "\n  - ");
      markdown_add_filled(&item, "{advice}", blocker);
    }
    buf_putc(&item, '\n');
    left_out += markdown_add_if_room(out, &item);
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
    markdown_add_span(&item, &line);
    buf_free(&line);
    buf_putc(&item, '\n');
    left_out += markdown_add_if_room(out, &item);
  }
  row_index_free(&repeats);
  if (!*heading)
    buf_puts(out, "\n</details>\n");
  return left_out;
}

void report_markdown(buf *out, const cJSON *results, report_style style) {
  (void)style;
  buf_puts(out, "## MCP conformance: ");
  markdown_add_headline(out, results);
  buf_puts(out, "\n\n");
  markdown_add_filled(out, "mcpspar {version}", json_get(results, "tool"));
  buf_puts(out, " judged ");
  markdown_add_subject(out, results);
  if (json_get(results, "catalogue")) {
    buf_puts(out, " against catalogue ");
    markdown_add_filled(out, "{version}", json_get(results, "catalogue"));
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
    markdown_add_filled(&item, "{message}", notice);
    buf_putc(&item, '\n');
    left_out += markdown_add_if_room(out, &item);
  }
  left_out += add_unexercised(out, results);
  markdown_add_left_out(out, left_out);
  points_free(&list);
}
