/* Plays the scenario runs on the workers, and finds out which is to blame when a subject that they
 * share dies. */
#ifndef MCPSPAR_SCHEDULE_H
#define MCPSPAR_SCHEDULE_H

#include "harness/run/run.h"
#include "harness/run/supervisor.h"

/* Gives a verdict to each of the results' scenario runs that has none. `common` holds what all the
 * jobs have in common, and is changed. */
void schedule_play(supervisor *sup, const verdict_basis *basis, const run_options *options,
                   const run_hooks *hooks, job *common, results *r);

#endif
