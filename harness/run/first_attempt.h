/* A scenario run that went wrong on a reused process, or while the subject died, is played again by
 * itself, to learn whether it needs the other traffic. What the first attempt saw counts either
 * way. */
#ifndef MCPSPAR_FIRST_ATTEMPT_H
#define MCPSPAR_FIRST_ATTEMPT_H

#include "harness/run/job.h"

typedef struct {
  scenario_run row;
  run_report report;
} first_attempt;

/* NULL if nothing went wrong in it. Its transcript in the folder `out` (which may be NULL) is moved
 * out of the next attempt's way. */
first_attempt *first_attempt_keep(const verdict_basis *basis, const scenario_run *run,
                                  const answer *played, const char *out);

/* Its row for the results, or NULL if it showed nothing amiss that `again` does not. With
 * `has_culprit`, that the subject died under it is no such thing. The transcript is told of
 * `again`, or removed. */
scenario_run *first_attempt_conclude(const verdict_basis *basis, const first_attempt *first,
                                     const scenario_run *again, bool has_culprit, const char *out);

/* Whether the requirement is among the run's broken findings. */
bool run_breaks(const scenario_run *run, const char *id);

#endif
