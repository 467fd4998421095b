/* The terminal view: what is amiss, then how to act on it, then the totals. */
#include <inttypes.h>

#include "harness/base/text.h"
#include "reports/color.h"
#include "reports/finding_text.h"
#include "reports/matrix.h"
#include "reports/migration.h"
#include "reports/outcome.h"
#include "reports/own_tests.h"
#include "reports/subject_facts.h"
#include "reports/text_requirements.h"
#include "reports/wording.h"
#include "reports/writers.h"

#define INDENT "      "

/* How many failures, and how many blockers, are told in full without -v. */
enum { MOST_TOLD = 20, LABEL_WIDTH = 6 };

typedef struct {
  buf *out;
  const results *results;
  report_style style;
  repeats repeats;
  report_findings findings;
} page;

static void add_verdict(const page *p, verdict v, bool waived) {
  buf_putc(p->out, '\n');
  color_verdict(p->out, p->style, v, waived, NARROW_VERDICT);
}

static void add_run_heading(const page *p, const scenario_run *run) {
  add_verdict(p, run->verdict, run->waived);
  wording_format(p->out, " %s  (%s, %s", run->name, run->revision, run->transport);
  wording_close_brackets(p->out, p->results, run->role);
  buf_putc(p->out, '\n');
  /* Without the bar, a line that began with "::" would be a command to GitHub's runner. */
  wording_lines(p->out, INDENT "| ", run->reason);
}

static void add_traffic(const page *p) {
  list_each (run, p->results->scenarios) {
    add_run_heading(p, run);
    list_each (line, run->traffic) {
      buf_printf(p->out, INDENT "#%-3" PRId64, line->seq);
      wording_format(p->out, " %s\n", line->text);
    }
  }
}

/* Counts one more item unless it is a repeat, and says whether it is to be told. */
static bool is_told(const page *p, texts revisions, int *count) {
  return revisions.count && (++*count <= MOST_TOLD || p->style.verbose);
}

static void add_left_out(const page *p, int count, const char *noun) {
  if (count > MOST_TOLD && !p->style.verbose)
    buf_printf(p->out, "\n" INDENT "and %d more %s; -v and the reports of --out have them all\n",
               count - MOST_TOLD, noun);
}

static void add_finding(const page *p, const report_finding *f) {
  const requirement_row *row = finding_row(f);
  add_verdict(p, row->verdict, row->waived);
  wording_format(p->out, " %s  (%s, %s, %s", row->id, level_names[row->level], row->revision,
                 wording_example(row)->transport);
  wording_close_brackets(p->out, p->results, row->role);
  buf_putc(p->out, '\n');
  finding_text(p->out, p->results->arena, INDENT, f);
}

/* If there are too many, those that fail the run have the room before any warning. */
static void add_findings(const page *p) {
  int blocking = 0;
  list_each (f, p->findings)
    blocking += f->blocks;
  int room[] = {MOST_TOLD - blocking, MOST_TOLD};
  int count = 0;
  list_each (f, p->findings) {
    count += !finding_row(f)->waived;
    if (p->style.verbose || (!finding_row(f)->waived && room[f->blocks]-- > 0))
      add_finding(p, f);
  }
  add_left_out(p, count, "findings");
}

static void add_errors(const page *p) {
  int count = 0;
  list_each (run, p->results->scenarios) {
    texts revisions = run->verdict == VERDICT_ERROR ? repeats_of_run(p->repeats, run) : (texts){0};
    if (!is_told(p, revisions, &count))
      continue;
    add_run_heading(p, run);
    wording_output(p->out, INDENT, run->output);
    wording_field(p->out, INDENT, "rerun", run->rerun);
  }
  add_left_out(p, count, "errors");
}

static void add_remarks(const page *p) {
  list_each (entry, p->results->stale) {
    buf_putc(p->out, '\n');
    color_text(p->out, p->style, RED, LABEL_WIDTH, "STALE");
    wording_stale(p->out, entry);
    buf_putc(p->out, '\n');
  }
  list_each (notice, p->results->notices) {
    buf_putc(p->out, '\n');
    color_text(p->out, p->style, YELLOW, LABEL_WIDTH,
               text_is(notice->kind, "found") ? "FOUND" : "NOTE");
    wording_format(p->out, "%s\n", notice->message);
    wording_output(p->out, INDENT, notice->output);
    wording_lines(p->out, INDENT "| ", notice->steps);
    wording_field(p->out, INDENT, "rerun", notice->rerun);
  }
}

static void add_blockers(const page *p) {
  int count = 0;
  list_each (b, results_blockers(p->results)) {
    texts revisions = repeats_of_blocker(p->repeats, b);
    if (!is_told(p, revisions, &count))
      continue;
    buf_puts(p->out, count == 1 ? "\n" : "");
    color_text(p->out, p->style, RED, LABEL_WIDTH, "BLOCK");
    wording_blocker(p->out, b);
    buf_putc(p->out, '\n');
    if (!repeats_finding(b))
      wording_blocker_advice(p->out, INDENT, b);
    wording_also_at(p->out, INDENT, revisions);
  }
  add_left_out(p, count, "blockers");
}

static void add_totals(buf *out, const results *r, report_style style) {
  buf_puts(out, "\nRequirements  ");
  outcome_add_requirement_counts(out, r);
  buf_puts(out, "\nScenario runs ");
  outcome_add_run_counts(out, r);
  buf_puts(out, "\nCoverage      ");
  outcome_add_coverage(out, r, " ");
  buf_puts(out, " (judged/applicable");
  outcome_add_coverage_scope(out, r);
  buf_puts(out, ", in this release's catalogue)");
  wording_own_tests(out, "\nOwn tests     ", r);
  wording_catalogue(out, "\nCatalogue     ", r);
  if (r->gate)
    buf_printf(out, "\nGate          %s", r->gate->passed ? "met" : "not met");
  buf_putc(out, '\n');
  color_headline(out, style, r);
  buf_printf(out, " in %.1f s", (double)r->duration_ms / 1000);
  outcome_add_caveats(out, r);
  buf_putc(out, '\n');
}

void report_text(buf *out, const results *r, report_style style) {
  /* With no subject there is only the problem to tell, and that goes to standard error. */
  if (!subject_was_reached(&r->subject) && !r->scenarios.count && r->problems.count)
    return;
  page p = {out, r, style, repeats_in(r), findings_of(r, style.verbose)};
  wording_format(out, "mcpspar %s judged ", r->tool.version);
  wording_judged(out, r);
  buf_putc(out, '\n');
  named_texts facts = subject_facts(r);
  list_each (fact, facts)
    wording_wrapped(out, "", fact->name, fact->value);
  matrix_add_text(out, r, style);
  if (style.verbose) {
    add_traffic(&p);
    text_list_requirements(out, r, style);
  } else {
    text_list_troubled(out, r, style, p.findings, p.repeats);
  }
  add_findings(&p);
  add_errors(&p);
  add_remarks(&p);
  text_list_own_tests(out, r, style);
  add_blockers(&p);
  if (!style.verbose && !r->filtered && outcome_of(r).complete)
    text_list_gaps(out, r, p.repeats);
  text_list_migration(out, r);
  add_totals(out, r, style);
}

void report_problems(buf *out, const results *r) {
  list_each (problem, r->problems) {
    wording_format(out, "mcpspar: %s\n", problem->message);
    wording_output(out, "  ", problem->output);
  }
}

void report_progress(buf *out, const scenario_run *run, size_t done, size_t total, size_t failed,
                     int width) {
  buf line = {0};
  buf_printf(&line, "%zu/%zu", done, total);
  if (failed)
    buf_printf(&line, ", %zu not passing", failed);
  wording_format(&line, "  %s", run->name);
  /* A line that wraps could not be overwritten. */
  buf_printf(out, "\r\033[K%.*s", width - 1, buf_text(&line));
  buf_free(&line);
}
