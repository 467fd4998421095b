/* A scenario run that went wrong on a reused process, or while the subject died, is played again by
 * itself, to learn whether it needs the other traffic. What the first attempt saw counts either
 * way. */
#ifndef MCPSPAR_FIRST_ATTEMPT_H
#define MCPSPAR_FIRST_ATTEMPT_H

#include "harness/run/job.h"

/* The attempt with its verdict, or NULL if nothing went wrong in it. Its transcript in the folder
 * `out` (which may be NULL) is moved out of the next attempt's way. */
scenario_run *first_attempt_keep(const verdict_basis *basis, const scenario_run *run,
                                 const answer *played, const char *out);

/* Whether it showed something amiss that `again` does not. */
bool first_attempt_differs(const scenario_run *first, const scenario_run *again);

/* For one that the results will not have. */
void first_attempt_discard(arena *a, const scenario_run *first, const char *out);

/* Whether the requirement is among the run's broken findings. */
bool run_breaks(const scenario_run *run, const char *id);

#endif
