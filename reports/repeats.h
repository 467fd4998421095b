/* Rows that say the same, which a report for people tells once: a requirement or a blocker that
 * fares alike at several revisions, and scenario runs that ended for one reason, as all do with a
 * broken driver. All of it lives in the arena of the results. */
#ifndef MCPSPAR_REPEATS_H
#define MCPSPAR_REPEATS_H

#include "harness/results/results.h"

typedef struct {
  arena *arena;
  lookup *alike;
} repeats;

repeats repeats_in(const results *r);

/* The revisions of the row and of those like it, or none if it repeats an earlier row or is
 * reported with another. */
texts repeats_of_requirement(repeats all, const requirement_row *row);
texts repeats_of_blocker(repeats all, const blocker *b);
texts repeats_of_run(repeats all, const scenario_run *run);

#endif
