/* A summary for a pull request, in GitHub's and GitLab's Markdown. */
#include <string.h>

#include "harness/base/text.h"
#include "reports/markdown_parts.h"
#include "reports/matrix.h"
#include "reports/migration.h"
#include "reports/outcome.h"
#include "reports/own_tests.h"
#include "reports/points.h"
#include "reports/repeats.h"
#include "reports/subject_facts.h"
#include "reports/wording.h"
#include "reports/writers.h"

static bool is_plain_link(const char *link) {
  static const char plain[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz"
                              "0123456789-._~:/?#=%+";
  return link && strncmp(link, "https://", strlen("https://")) == 0 && !link[strspn(link, plain)];
}

static void add_facts(buf *out, const results *r) {
  named_texts facts = subject_facts(r);
  list_each (fact, facts) {
    buf_printf(out, "**%s** ", fact->name);
    markdown_add_text(out, fact->value);
    buf_puts(out, fact == facts.items[facts.count - 1] ? "\n\n" : "\\\n");
  }
}

static void add_totals(buf *out, const results *r) {
  buf_puts(out,
           "| Requirements | Scenario runs | Coverage (judged/applicable) |\n|---|---|---|\n| ");
  outcome_add_requirement_counts(out, r);
  buf_puts(out, " | ");
  outcome_add_run_counts(out, r);
  buf_puts(out, " | ");
  outcome_add_coverage(out, r, ", ");
  outcome_add_coverage_scope(out, r);
  buf_puts(out, " |\n");
}

static void write_point(buf *item, const point *p) {
  buf lines = {0};
  buf_printf(item, "\n**%s** ", point_label(p));
  markdown_add_span(item, &p->name);
  if (is_plain_link(p->link))
    buf_printf(item, " ([specification](%s))", p->link);
  buf_puts(item, "\n\n");
  /* The detail of a broken requirement already says what its message does. */
  if (!p->link || !p->detail.len)
    buf_printf(&lines, "%-9s %s\n", "message", buf_text(&p->message));
  buf_puts(&lines, buf_text(&p->detail));
  markdown_add_block(item, buf_text(&lines));
  buf_free(&lines);
}

static size_t size_of(const point *p) {
  buf item = {0};
  write_point(&item, p);
  size_t size = item.len;
  buf_free(&item);
  return size;
}

/* A warning leaves room for each failure that follows it. */
static int add_points(buf *out, point_news news, bool known, const char *heading) {
  size_t reserved = 0;
  list_each (p, news)
    reserved += !known && !p->is_blocker && point_blocks(p) ? size_of(p) : 0;
  int left_out = 0;
  list_each (p, news) {
    if (p->is_blocker || (p->outcome == POINT_WAIVED) != known)
      continue;
    buf_puts(out, heading);
    heading = "";
    buf item = {0};
    write_point(&item, p);
    if (point_blocks(p))
      reserved -= item.len;
    if (point_blocks(p) || markdown_has_room(out, item.len + reserved))
      left_out += markdown_add_if_room(out, &item);
    else
      left_out++;
    buf_free(&item);
  }
  return left_out;
}

/* Empties `line`, which becomes an item of a list. Each line of `advice` becomes one under it. */
static int add_item(buf *out, arena *a, buf *line, const char *advice) {
  buf item = {0};
  buf_puts(&item, "- ");
  markdown_add_span(&item, line);
  buf_free(line);
  texts pieces = {0};
  if (advice)
    texts_split(a, &pieces, advice, '\n');
  list_each (piece, pieces) {
    buf_puts(&item, "\n  - ");
    markdown_add_text(&item, piece);
  }
  buf_putc(&item, '\n');
  return markdown_add_if_room(out, &item);
}

static int add_blockers(buf *out, const results *r, repeats all) {
  int left_out = 0;
  buf_puts(out, results_blockers(r).count ? "\n### What blocks the gate\n\n" : "");
  list_each (b, results_blockers(r)) {
    texts revisions = repeats_of_blocker(all, b);
    if (!revisions.count)
      continue;
    buf line = {0};
    wording_blocker(&line, b);
    if (b->revision)
      wording_list(&line, "; also at ", (texts){revisions.items + 1, revisions.count - 1}, ", ");
    left_out += add_item(out, r->arena, &line, repeats_finding(b) ? NULL : b->advice);
  }
  return left_out;
}

static int add_unexercised(buf *out, const results *r, repeats all) {
  const char *heading = "\n<details><summary>Requirements that were not exercised</summary>\n\n";
  int left_out = 0;
  list_each (row, r->requirements) {
    texts revisions = repeats_of_requirement(all, row);
    if (!revisions.count || row->verdict != VERDICT_NOT_EXERCISED)
      continue;
    buf line = {0};
    wording_format(&line, "%s (%s", row->id, level_names[row->level]);
    wording_list(&line, ", ", revisions, ", ");
    wording_format(&line, ", %s): %s", row->role, row->reason);
    buf_puts(out, heading);
    heading = "";
    left_out += add_item(out, r->arena, &line, NULL);
  }
  if (!*heading)
    buf_puts(out, "\n</details>\n");
  return left_out;
}

static int add_matrix(buf *out, const results *r) {
  buf lines = {0};
  buf item = {0};
  matrix_add_text(&lines, r, (report_style){0});
  if (lines.len) {
    buf_puts(&item, "\n### Clients against servers\n\n");
    markdown_add_block(&item, buf_text(&lines) + 1);
  }
  buf_free(&lines);
  return markdown_add_if_room(out, &item);
}

void report_markdown(buf *out, const results *r, report_style style) {
  (void)style;
  buf_puts(out, "## MCP conformance: ");
  markdown_add_headline(out, r);
  buf_puts(out, "\n\n");
  markdown_add_text(out, arena_format(r->arena, "mcpspar %s", text_or_empty(r->tool.version)));
  buf_puts(out, " judged ");
  markdown_add_subject(out, r);
  if (r->catalogue.version) {
    buf_puts(out, " against catalogue ");
    markdown_add_text(out, r->catalogue.version);
  }
  buf_puts(out, r->gate && r->gate->passed ? ". The gate is met.\n\n" : ".\n\n");
  add_facts(out, r);
  add_totals(out, r);
  point_list list = points_of(r);
  repeats all = repeats_in(r);
  point_news news = points_news(r->arena, &list);
  int left_out = add_points(out, news, false, "\n### What to fix, the most harmful first\n");
  left_out += add_blockers(out, r, all);
  left_out += add_points(out, news, true, "\n### Known failures\n");
  list_each (notice, r->notices) {
    buf item = {0};
    buf_puts(&item, "\n**note** ");
    markdown_add_text(&item, notice->message);
    buf_putc(&item, '\n');
    left_out += markdown_add_if_room(out, &item);
  }
  left_out += add_matrix(out, r);
  left_out += markdown_add_own_tests(out, r);
  left_out += markdown_add_migration(out, r);
  left_out += add_unexercised(out, r, all);
  markdown_add_left_out(out, left_out);
  points_free(&list);
}
