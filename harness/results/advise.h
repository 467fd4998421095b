/* What the results say of each broken requirement, beyond its evidence. */
#ifndef MCPSPAR_ADVISE_H
#define MCPSPAR_ADVISE_H

#include "harness/results/results.h"

/* Whether a scenario run has broken a requirement that some SDK is known to break. */
bool advise_needs_sdk(const catalogue *c, scenario_runs runs);

/* Gives its advice to each broken row that has none, as those of an earlier release have not. */
void advise_results(const catalogue *c, results *r);

#endif
