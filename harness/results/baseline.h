/* Failures that the user already knows of. A baseline lives in its catalogue's arena. */
#ifndef MCPSPAR_BASELINE_H
#define MCPSPAR_BASELINE_H

#include "harness/results/results.h"

/* Returns NULL, and the file, line and cause in `error`, if the file cannot be used. One that is
 * `for_update` need not exist, and cannot be the official suite's. */
baseline *baseline_load(const char *path, const catalogue *c, bool for_update, buf *error);

/* Marks the failures that an entry covers as waived, in place of earlier waivers, and records the
 * baseline in the results. Given NULL, the recorded one and its waivers stand. Either way it lists
 * the stale entries, and blocks the gate for the expired ones. */
void baseline_apply(const baseline *known, results *r);

/* The entries, by the ID of each requirement that they name. */
const lookup *baseline_index(arena *a, baseline known);

/* Whether the entry is about this finding of this scenario run. */
bool baseline_covers(const baseline_entry *entry, const scenario_run *run, const finding *f);

/* For each entry in turn, whether the results show that its failure is gone: it was exercised, it
 * never broke, and no run that might have broken it went unjudged. It is in the results' arena. */
const bool *baseline_find_stale(baseline known, const results *r);

/* Rewrites the file without its stale entries and with one for each new failure, and says so in a
 * notice. Returns false, with a problem in the results, if it cannot be written. */
bool baseline_update(const char *path, baseline known, const catalogue *c, results *r);

#endif
