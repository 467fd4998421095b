/* The verdict on one scenario run. */
#include "harness/results/verdicts.h"

#include "harness/base/text.h"

/* Of two for one requirement, the first that is broken stays. */
static void merge_finding(arena *a, scenario_run *run, finding *f) {
  list_each (held, run->findings) {
    if (text_is(held->id, f->id) && text_is(held->revision, f->revision)) {
      *held = held->broken ? *held : *f;
      return;
    }
  }
  list_add(a, run->findings, f);
}

/* A probe that the subject met when it was repeated is not why the subject died or hung. */
static scenario_run with_blame_moved(arena *a, const scenario_run *seen,
                                     const second_attempt *again) {
  scenario_run moved = {0};
  list_each (f, seen->findings) {
    finding *copy = ARENA_COPY(a, f);
    bool is_of_loss = f->if_unrepeated && !texts_has(again->broken, f->id);
    copy->id = is_of_loss ? f->if_unrepeated : f->id;
    if (!is_of_loss || !again->has_culprit)
      merge_finding(a, &moved, copy);
  }
  return moved;
}

static bool counts(const verdict_basis *b, const requirement *req, const char *revision) {
  return req && scope_list_allows(b->scope->revisions, revision) &&
         scope_list_allows(b->scope->requirements, req->id) &&
         !scope_exemption(b->arena, b->scope, b->subject, req, revision);
}

/* A scenario may have a session agree to a revision that was not chosen. What is broken there
 * counts for the scenario's revision, if that is of the same era and the requirement binds it. */
static void add_breaks_of_other_revisions(const verdict_basis *b, scenario_run *run,
                                          const scenario_run *seen) {
  list_each (f, seen->findings) {
    if (!f->broken || !run->checks.count || scope_list_allows(b->scope->revisions, f->revision))
      continue;
    const requirement *req = catalogue_find(b->catalogue, f->id);
    texts modern = b->catalogue->modern_revisions;
    if (texts_has(modern, f->revision) == texts_has(modern, run->revision) &&
        counts(b, req, run->revision) && texts_has(req->on.revisions, run->revision)) {
      f->revision = run->revision;
      f->verdict = requirement_verdict_when_broken(req);
      merge_finding(b->arena, run, f);
    }
  }
}

/* Returns the worst verdict among the findings that count. */
static verdict add_findings(const verdict_basis *b, scenario_run *run, const scenario_run *seen) {
  list_each (f, seen->findings) {
    const requirement *req = catalogue_find(b->catalogue, f->id);
    if (counts(b, req, f->revision)) {
      f->verdict = f->broken ? requirement_verdict_when_broken(req) : VERDICT_PASS;
      list_add(b->arena, run->findings, f);
    }
  }
  add_breaks_of_other_revisions(b, run, seen);
  verdict worst = VERDICT_NOT_EXERCISED;
  list_each (f, run->findings)
    worst = f->verdict > worst ? f->verdict : worst;
  return worst;
}

void verdict_of_run(const verdict_basis *basis, scenario_run *run, const run_report *report) {
  run->was_timed = report->seen.was_timed;
  run->duration_ms = report->seen.duration_ms;
  run->output = report->seen.output;
  run->traffic = report->seen.traffic;
  /* Once the harness has gone wrong, nothing that it saw is held for or against the subject. */
  if (report->error) {
    run->verdict = VERDICT_ERROR;
    run->reason = report->error;
    return;
  }
  const second_attempt *again = report->repeated;
  scenario_run seen = again ? with_blame_moved(basis->arena, &report->seen, again) : report->seen;
  run->verdict = add_findings(basis, run, &seen);
  if (report->stop && !(again && again->has_culprit)) {
    run->verdict = verdict_is_broken(run->verdict) ? run->verdict : report->stop->verdict;
    run->reason = report->stop->reason;
    run->control_failed = report->stop->control_failed;
  } else if (run->verdict == VERDICT_NOT_EXERCISED) {
    run->reason = "no selected requirement was triggered";
  }
}
