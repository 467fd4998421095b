/* The results as a whole: their head, their problems and their conclusion. */
#include "harness/results/results.h"

#include <time.h>

#include "harness/base/text.h"

results *results_new(arena *a, const scope *s) {
  char started[32];
  struct tm parts;
  strftime(started, sizeof started, "%Y-%m-%dT%H:%M:%SZ", gmtime_r(&(time_t){time(NULL)}, &parts));
  results r = {.arena = a,
               .format = RESULTS_FORMAT,
               .tool = {"mcpspar", MCPSPAR_VERSION},
               .started = arena_copy(a, started, sizeof started),
               .role = s->role ? s->role : "both",
               .strict = s->strict,
               .complete = true};
  texts_merge(a, &r.profiles, s->profiles);
  return ARENA_COPY(a, &r);
}

__attribute__((format(printf, 3, 0))) static remark *add_remark(arena *a, remarks *list,
                                                                const char *format, va_list args) {
  buf message = {0};
  buf_vprintf(&message, format, args);
  return list_add(a, *list, ARENA_COPY(a, &(remark){.message = arena_take(a, &message)}));
}

remark *results_add_problem(results *r, const char *format, ...) {
  va_list args;
  va_start(args, format);
  remark *added = add_remark(r->arena, &r->problems, format, args);
  va_end(args);
  return added;
}

remark *results_add_notice(results *r, const char *format, ...) {
  va_list args;
  va_start(args, format);
  remark *added = add_remark(r->arena, &r->notices, format, args);
  va_end(args);
  return added;
}

const char *results_keep_output(results *r, const char *output) {
  return text_has_any(output) ? arena_format(r->arena, "%s", output) : NULL;
}

gate_outcome *results_gate(results *r) {
  r->gate = r->gate ? r->gate : arena_alloc(r->arena, sizeof *r->gate);
  return r->gate;
}

blocker *results_add_blocker(results *r, blocker b) {
  gate_outcome *g = results_gate(r);
  g->passed = false;
  return list_add(r->arena, g->blockers, ARENA_COPY(r->arena, &b));
}

lookup *results_index(arena *a, requirement_rows rows) {
  lookup *by_key = lookup_new(a, rows.count);
  list_each (row, rows)
    lookup_add(by_key, ROW_KEY(row), row);
  return by_key;
}

lookup *results_breaks(arena *a, const results *r) {
  lookup *breaks = lookup_new(a, r->requirements.count);
  list_each (run, r->scenarios) {
    list_each (f, run->findings) {
      if (verdict_is_broken(f->verdict))
        lookup_add(breaks, TEXTS(f->id, run->role, f->revision),
                   ARENA_COPY(a, &(run_finding){run, f}));
    }
  }
  return breaks;
}

/* A break that needs no circumstances is plainest, and then one in a scenario that is about it. */
static int plainness(run_finding one) {
  return 2 * !one.finding->detail.circumstances + texts_has(one.run->checks, one.finding->id);
}

bool results_is_plainer(run_finding one, run_finding other) {
  return plainness(one) > plainness(other);
}

example *results_new_example(results *r, const scenario_run *run, const finding *f) {
  const char *output = f && f->output ? f->output : run->output;
  example e = {run->name,
               run->transport,
               run->transcript,
               run->rerun,
               text_has_any(output) ? output : NULL,
               f ? f->detail : (finding_detail){0}};
  return ARENA_COPY(r->arena, &e);
}

/* Returns whether any requirement was judged. */
static bool count(results *r) {
  r->counts = (totals){0};
  r->coverage = (coverage){0};
  bool any = false;
  list_each (run, r->scenarios)
    r->counts.scenarios.of[run->verdict]++;
  list_each (row, r->requirements) {
    r->counts.requirements.of[row->verdict]++;
    r->coverage.of[row->level].judged += verdict_is_judged(row->verdict);
    r->coverage.of[row->level].applicable += row->verdict != VERDICT_NOT_APPLICABLE;
    any = any || verdict_is_judged(row->verdict);
  }
  return any;
}

static bool has_failure(const results *r) {
  list_each (row, r->requirements) {
    if (results_fail_by(r, row))
      return true;
  }
  return false;
}

/* A subject that cannot do the ordinary thing must not pass by making every probe pointless. Beside
 * a failure, which may be the reason, that is only noted. */
static void report_failed_controls(results *r, bool is_explained) {
  const scenario_run *first = NULL;
  int failed = 0;
  list_each (run, r->scenarios) {
    if (run->control_failed && failed++ == 0)
      first = run;
  }
  if (first)
    (is_explained ? results_add_notice : results_add_problem)(
        r, "%d scenario run(s) could not be judged; in the first, %s, %s", failed, first->name,
        text_or_empty(first->reason))
        ->kind = "control";
}

/* The first run that says why it judged nothing, at a revision that the subject speaks if any is.
 */
static const scenario_run *first_with_reason(const results *r) {
  const scenario_run *first = NULL;
  list_each (run, r->scenarios) {
    if (run->reason && texts_has(r->subject.revisions, run->revision))
      return run;
    first = first || !run->reason ? first : run;
  }
  return first;
}

static void report_empty(results *r) {
  const scenario_run *run = first_with_reason(r);
  const char *why = run ? arena_format(r->arena, "; in %s, %s", run->name, run->reason) : "";
  results_add_problem(r, "nothing was exercised, so nothing was judged%s", why)->kind = "empty";
}

static remarks without_kind(arena *a, remarks all, const char *kind) {
  remarks others = {0};
  list_each (one, all) {
    if (!text_is(one->kind, kind))
      list_add(a, others, one);
  }
  return others;
}

static void raise_unjudged(results *r) {
  list_each (notice, r->notices) {
    if (text_is(notice->kind, "unjudged"))
      list_add(r->arena, r->problems, notice);
  }
  r->notices = without_kind(r->arena, r->notices, "unjudged");
}

exit_status results_conclude(results *r) {
  /* Whether a failure explains a failed control may have changed since an earlier conclusion. */
  r->problems = without_kind(r->arena, r->problems, "control");
  r->notices = without_kind(r->arena, r->notices, "control");
  r->complete = results_are_complete(r);
  results_mark_overlaps(r);
  cells_conclude(r->arena, r->matrix, r->scenarios, r->strict);
  bool judged = count(r);
  /* A stale entry or an unmet rule explains nothing, and may be gone when results are merged. */
  bool failed = has_failure(r);
  bool has_error = r->counts.scenarios.of[VERDICT_ERROR] > 0;
  if (!has_error && !r->problems.count)
    report_failed_controls(r, failed);
  if (!failed)
    raise_unjudged(r);
  if (!judged && !has_error && !r->problems.count)
    report_empty(r);
  bool is_blocked = failed || r->stale.count || results_blockers(r).count;
  r->exit_status = has_error || r->problems.count ? STATUS_UNJUDGED
                   : is_blocked                   ? STATUS_FAILED
                                                  : STATUS_PASSED;
  return (exit_status)r->exit_status;
}
