/* What the user asked for by name, and the results do not judge, is no pass. */
#ifndef MCPSPAR_UNJUDGED_H
#define MCPSPAR_UNJUDGED_H

#include "harness/results/results.h"

/* Adds a notice for each scenario, requirement, profile, revision and transport in the scope of
 * which nothing was judged. results_conclude makes it a problem whenever no failure is left to
 * explain it, as when a later gate has a baseline. */
void unjudged_report(const scope *s, const catalogue *c, results *r);

#endif
