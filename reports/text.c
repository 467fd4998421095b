/* The terminal view: what is amiss, then how to act on it, then the totals. */
#include <inttypes.h>

#include "harness/judge/results.h"
#include "reports/outcome.h"
#include "reports/paint.h"
#include "reports/repeats.h"
#include "reports/text_requirements.h"
#include "reports/wording.h"

#define INDENT "      "

/* How many failures, and how many blockers, are told in full without -v. */
enum { MOST_TOLD = 20 };

typedef struct {
  buf *out;
  const cJSON *results;
  report_style style;
} page;

static void add_label(const page *p, const cJSON *row, int width) {
  paint_verdict(p->out, p->style, row, width);
  buf_putc(p->out, ' ');
}

/* Ends a heading's brackets. Where both sides were judged, it has to say which this is. */
static void end_heading(const page *p, const cJSON *row) {
  wording_fill(p->out, json_text_is(p->results, "role", "both") ? ", {role})\n" : ")\n", row);
}

static void add_run_heading(const page *p, const cJSON *run) {
  buf_putc(p->out, '\n');
  add_label(p, run, PAINT_NARROW);
  wording_fill(p->out, "{name}  ({revision}, {transport}", run);
  end_heading(p, run);
  /* Without the bar, a line that began with "::" would be a command to GitHub's runner. */
  wording_lines(p->out, INDENT "| ", run, "reason", 0);
}

static void add_traffic(const page *p) {
  json_each (run, json_get(p->results, "scenarios")) {
    add_run_heading(p, run);
    json_each (event, json_get(run, "traffic")) {
      buf_printf(p->out, INDENT "#%-3" PRId64 " ", json_integer(event, "seq"));
      wording_member(p->out, event, "text");
      buf_putc(p->out, '\n');
    }
  }
}

/* Counts one more item, and says whether it is to be told. */
static bool has_room(const page *p, int *count) {
  return ++*count <= MOST_TOLD || p->style.verbose;
}

static void add_left_out(const page *p, int count, const char *noun) {
  if (count > MOST_TOLD && !p->style.verbose)
    buf_printf(p->out, "\n" INDENT "and %d more %s; -v and the reports of --out have them all\n",
               count - MOST_TOLD, noun);
}

static void add_failure(const page *p, const cJSON *row, const row_entry *lead,
                        const row_index *breaks) {
  buf_putc(p->out, '\n');
  add_label(p, row, PAINT_NARROW);
  wording_fill(p->out, "{id}  ({level}, {revision}, ", row);
  wording_member(p->out, json_get(row, "example"), "transport");
  end_heading(p, row);
  wording_failure(p->out, INDENT, row);
  repeats_add_field(p->out, INDENT, lead);
  int others = -1;
  for (const row_entry *entry = row_index_find(breaks, row); entry; entry = entry->next)
    others++;
  if (others > 0)
    buf_printf(p->out, INDENT "also in   %d other scenario run%s\n", others, others > 1 ? "s" : "");
}

static void add_remarks(const page *p, const char *list, const char *label, paint_color color) {
  json_each (remark, json_get(p->results, list)) {
    buf_putc(p->out, '\n');
    paint(p->out, p->style, color, 6, label);
    if (json_get(remark, "id"))
      wording_stale(p->out, remark);
    else
      wording_member(p->out, remark, "message");
    buf_putc(p->out, '\n');
    wording_output(p->out, INDENT, remark);
  }
}

static void add_failures(const page *p) {
  row_index repeats = repeats_of_requirements(p->results);
  cJSON *breaks = results_breaks(p->results);
  row_index by_row = row_index_of(breaks);
  bool verbose = p->style.verbose;
  int count = 0;
  for (int urgency = 0; urgency < TEXT_KNOWN + verbose; urgency++) {
    json_each (row, json_get(p->results, "requirements")) {
      if (!verdict_is_broken(verdict_of(row)) || text_urgency(p->results, row) != urgency)
        continue;
      const row_entry *lead = verbose ? NULL : repeats_lead(&repeats, row);
      if ((lead || verbose) && has_room(p, &count))
        add_failure(p, row, lead, &by_row);
    }
  }
  add_left_out(p, count, "broken");
  row_index_free(&by_row);
  cJSON_Delete(breaks);
  row_index_free(&repeats);
}

static void add_errors(const page *p) {
  row_index repeats = repeats_of_runs(p->results);
  int count = 0;
  json_each (run, json_get(p->results, "scenarios")) {
    if (verdict_of(run) != VERDICT_ERROR || !repeats_lead(&repeats, run) || !has_room(p, &count))
      continue;
    add_run_heading(p, run);
    wording_output(p->out, INDENT, run);
    wording_field(p->out, INDENT, "rerun", run, "rerun");
  }
  add_left_out(p, count, "errors");
  row_index_free(&repeats);
}

static void add_blockers(const page *p) {
  row_index repeats = repeats_of_blockers(p->results);
  int count = 0;
  json_each (blocker, json_get(json_get(p->results, "gate"), "blockers")) {
    const row_entry *lead = p->style.verbose ? NULL : repeats_lead(&repeats, blocker);
    if (!(lead || p->style.verbose) || !has_room(p, &count))
      continue;
    buf_puts(p->out, count == 1 ? "\n" : "");
    paint(p->out, p->style, RED, 6, "BLOCK");
    wording_blocker(p->out, blocker);
    buf_putc(p->out, '\n');
    wording_field(p->out, INDENT, "advice", blocker, "advice");
    repeats_add_field(p->out, INDENT, lead);
  }
  add_left_out(p, count, "blockers");
  row_index_free(&repeats);
}

static void add_totals(const page *p) {
  const cJSON *gate = json_get(p->results, "gate");
  buf_puts(p->out, "\nRequirements  ");
  outcome_add_counts(p->out, p->results, "requirements");
  buf_puts(p->out, "\nScenario runs ");
  outcome_add_counts(p->out, p->results, "scenarios");
  buf_puts(p->out, "\nCoverage      ");
  outcome_add_coverage(p->out, p->results, " ");
  buf_puts(p->out, " (judged/applicable, in this release's catalogue)");
  wording_catalogue(p->out, "\nCatalogue     ", p->results);
  if (gate)
    buf_printf(p->out, "\nGate          %s", json_flag(gate, "passed") ? "met" : "not met");
  buf_putc(p->out, '\n');
  paint_headline(p->out, p->style, p->results);
  buf_printf(p->out, " in %.1f s", (double)json_integer(p->results, "duration_ms") / 1000);
  outcome_add_caveats(p->out, p->results);
  buf_putc(p->out, '\n');
}

void report_text(buf *out, const cJSON *results, report_style style) {
  /* With no subject there is only the problem to tell, and that goes to standard error. */
  if (!json_get(json_get(results, "subject"), "revisions") &&
      !json_first(json_get(results, "scenarios")) && json_first(json_get(results, "problems")))
    return;
  page p = {out, results, style};
  wording_fill(out, "mcpspar {version} judged ", json_get(results, "tool"));
  wording_judged(out, results);
  buf_putc(out, '\n');
  if (style.verbose) {
    add_traffic(&p);
    text_list_requirements(out, results, style);
  } else {
    text_list_troubled(out, results, style);
  }
  add_failures(&p);
  add_errors(&p);
  add_remarks(&p, "stale", "STALE", RED);
  add_remarks(&p, "notices", "NOTE", YELLOW);
  add_blockers(&p);
  if (!style.verbose && !json_flag(results, "filtered") && outcome_of(results).complete)
    text_list_gaps(out, results);
  add_totals(&p);
}

void report_problems(buf *out, const cJSON *results) {
  json_each (problem, json_get(results, "problems")) {
    buf_puts(out, "mcpspar: ");
    wording_member(out, problem, "message");
    buf_putc(out, '\n');
    wording_output(out, "  ", problem);
  }
}

void report_progress(buf *out, const cJSON *row, size_t done, size_t total, size_t failed,
                     int width) {
  buf line = {0};
  buf_printf(&line, "%zu/%zu", done, total);
  if (failed)
    buf_printf(&line, ", %zu not passing", failed);
  buf_puts(&line, "  ");
  wording_member(&line, row, "name");
  /* A line that wraps could not be overwritten. */
  buf_printf(out, "\r\033[K%.*s", width - 1, buf_text(&line));
  buf_free(&line);
}
