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

/* Returns the worst verdict among the findings that count. */
static verdict add_findings(const verdict_basis *b, scenario_run *run, const scenario_run *seen) {
  verdict worst = VERDICT_NOT_EXERCISED;
  list_each (f, seen->findings) {
    const requirement *req = catalogue_find(b->catalogue, f->id);
    if (!req || !scope_list_allows(b->scope->revisions, f->revision) ||
        !scope_list_allows(b->scope->requirements, f->id) ||
        scope_exemption(b->arena, b->scope, b->subject, req, f->revision))
      continue;
    f->verdict = f->broken ? requirement_verdict_when_broken(req) : VERDICT_PASS;
    worst = f->verdict > worst ? f->verdict : worst;
    list_add(b->arena, run->findings, f);
  }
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
