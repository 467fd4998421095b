#include "harness/run/first_attempt.h"

#include <stdio.h>
#include <string.h>

#include "harness/base/text.h"

static bool is_unjudged(const scenario_run *run) {
  return run->verdict == VERDICT_ERROR || run->control_failed;
}

static const char *move_transcript(arena *a, const char *out, const char *name) {
  const char *to =
      arena_format(a, "%.*s.first-attempt.jsonl", (int)(strlen(name) - strlen(".jsonl")), name);
  return rename(arena_format(a, "%s/%s", out, name), arena_format(a, "%s/%s", out, to)) == 0 ? to
                                                                                             : NULL;
}

scenario_run *first_attempt_keep(const verdict_basis *basis, const scenario_run *run,
                                 const answer *played, const char *out) {
  scenario_run first = *run;
  verdict_of_run(basis, &first, &played->report);
  if (!is_unjudged(&first) && !verdict_is_broken(first.verdict))
    return NULL;
  first.first_attempt = true;
  first.after = played->reused_after;
  first.transcript = out ? move_transcript(basis->arena, out, run->transcript) : NULL;
  return ARENA_COPY(basis->arena, &first);
}

bool run_breaks(const scenario_run *run, const char *id) {
  list_each (f, run->findings) {
    if (text_is(f->id, id) && verdict_is_broken(f->verdict))
      return true;
  }
  return false;
}

bool first_attempt_differs(const scenario_run *first, const scenario_run *again) {
  list_each (f, first->findings) {
    if (verdict_is_broken(f->verdict) && !run_breaks(again, f->id))
      return true;
  }
  return is_unjudged(first) && !is_unjudged(again);
}

void first_attempt_discard(arena *a, const scenario_run *first, const char *out) {
  if (first->transcript)
    remove(arena_format(a, "%s/%s", out, first->transcript));
}
