/* A scenario run that goes wrong on a stdio process which earlier runs had used. It is played again
 * on a new one, and that decides its verdict, since the first transcript lacks the earlier traffic
 * and no command would reproduce it alone. What the first attempt showed becomes a notice. */
#ifndef MCPSPAR_PROCESS_REUSE_H
#define MCPSPAR_PROCESS_REUSE_H

#include "harness/run/job.h"

typedef struct {
  scenario_run run; /* its `transcript` is the path that it was moved to, or NULL */
  texts after;      /* the runs that the process had served */
} first_attempt;

/* Returns the attempt with its verdict, or NULL if the answer can stand. Its transcript in the
 * folder `out` (which may be NULL) is moved out of the next attempt's way. */
const first_attempt *reuse_set_aside(const verdict_basis *basis, const scenario_run *run,
                                     const answer *played, const char *out);

/* Whether the requirement is among the run's broken findings. */
bool run_breaks(const scenario_run *run, const char *id);

/* Adds a notice if that attempt showed anything that `run` does not. */
void reuse_report(results *r, const first_attempt *attempt, const scenario_run *run);

#endif
