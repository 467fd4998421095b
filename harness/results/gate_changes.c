/* --no-breaking-changes. */
#include "harness/base/text.h"
#include "harness/results/gate.h"

#define UNCOMPARED "uncompared"

offer_changes gate_find_changes(results *r) {
  /* An earlier gate may have had other results to compare with. */
  remarks earlier = r->problems;
  r->problems = (remarks){0};
  list_each (problem, earlier) {
    if (!text_is(problem->kind, UNCOMPARED))
      list_add(r->arena, r->problems, problem);
  }
  if (!r->gate || !r->gate->rules.no_breaking_changes || results_are_one_shard(r))
    return (offer_changes){0};
  offer_changes found = offer_changes_between(r->arena, r->gate->rules.offers, r->subject.offers);
  if (found.error)
    results_add_problem(r, "--no-breaking-changes cannot be judged: %s", found.error)->kind =
        UNCOMPARED;
  return found;
}

void gate_block_changes(results *r, offer_changes found) {
  arena *a = r->arena;
  list_each (c, found.changes) {
    if (!text_is(c->class, "breaking") && !text_is(c->class, "undecided"))
      continue;
    const char *value = offer_change_example(a, c);
    const char *advice = value ? arena_format(a, "try the example %s", value) : NULL;
    results_add_blocker(
        r, (blocker){.kind = c->class, .message = offer_change_words(a, c), .advice = advice});
  }
}
