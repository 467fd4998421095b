#include "harness/run/process_reuse.h"

#include <stdio.h>
#include <string.h>

#include "harness/base/text.h"

static bool is_unjudged(const scenario_run *run) {
  return run->verdict == VERDICT_ERROR || run->control_failed;
}

static const char *move_transcript(arena *a, const char *out, const char *name) {
  const char *to =
      arena_format(a, "%s/%.*s.handed-on.jsonl", out, (int)(strlen(name) - strlen(".jsonl")), name);
  return rename(arena_format(a, "%s/%s", out, name), to) == 0 ? to : NULL;
}

const first_attempt *reuse_set_aside(const verdict_basis *basis, const scenario_run *run,
                                     const answer *played, const char *out) {
  if (!played->reused_after.count)
    return NULL;
  first_attempt attempt = {*run, played->reused_after};
  verdict_of_run(basis, &attempt.run, &played->report);
  if (!is_unjudged(&attempt.run) && !verdict_is_broken(attempt.run.verdict))
    return NULL;
  attempt.run.transcript = out ? move_transcript(basis->arena, out, run->transcript) : NULL;
  return ARENA_COPY(basis->arena, &attempt);
}

bool run_breaks(const scenario_run *run, const char *id) {
  list_each (f, run->findings) {
    if (text_is(f->id, id) && verdict_is_broken(f->verdict))
      return true;
  }
  return false;
}

void reuse_report(results *r, const first_attempt *attempt, const scenario_run *run) {
  const scenario_run *first = &attempt->run;
  buf vanished = {0};
  buf earlier = {0};
  list_each (f, first->findings) {
    if (verdict_is_broken(f->verdict) && !run_breaks(run, f->id))
      buf_printf(&vanished, "; it broke %s (expected %s, observed %s)", f->id,
                 text_or_empty(f->detail.expected), text_or_empty(f->detail.observed));
  }
  if (is_unjudged(first) && !is_unjudged(run))
    buf_printf(&vanished, "; it could not be judged (%s)", text_or_empty(first->reason));
  texts_join(&earlier, attempt->after, ", ", ", ");
  if (vanished.len)
    results_add_notice(
        r, "%s (%s) is judged on a new process, but went wrong on one that had served %s%s; %s%s",
        run->name, run->revision, buf_text(&earlier), buf_text(&vanished),
        first->transcript ? "see " : "--out keeps the transcript", text_or_empty(first->transcript))
        ->output = first->output;
  else if (first->transcript)
    remove(first->transcript);
  buf_free(&vanished);
  buf_free(&earlier);
}
