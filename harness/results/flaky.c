/* Finds the scenario runs whose verdict changed from one attempt to the next. */
#include "harness/results/results.h"

static void mark_if_flaky(results *r, scenario_runs attempts) {
  const scenario_run *first = attempts.items[0];
  size_t counts[VERDICT_END] = {0};
  list_each (run, attempts)
    counts[run->verdict]++;
  if (counts[first->verdict] == attempts.count)
    return;
  list_each (run, attempts)
    run->flaky = true;
  buf tally = {0};
  for (verdict v = 0; v < VERDICT_END; v++) {
    if (counts[v])
      buf_printf(&tally, ", %zu %s", counts[v], verdict_names[v]);
  }
  if (first->first_attempt)
    buf_puts(&tally,
             "; it went wrong only among other scenarios, which its rerun command plays too");
  results_add_notice(r, "%s (%s, %s) is flaky: of %zu attempts%s", first->name, first->revision,
                     first->transport, attempts.count, buf_text(&tally));
  buf_free(&tally);
}

void results_mark_flaky(results *r) {
  /* Attempts that were never played differ from the others for no fault of the subject. */
  size_t count = r->interrupted ? 0 : r->scenarios.count;
  scenario_run **runs = r->scenarios.items;
  for (size_t first = 0, end = 1; first < count; first = end++) {
    while (end < count && (runs[end]->attempt > 1 || runs[end - 1]->first_attempt))
      end++;
    mark_if_flaky(r, (scenario_runs){runs + first, end - first});
  }
}
