/* What the user asked for by name, and the results do not judge, is no pass. */
#ifndef MCPSPAR_UNJUDGED_H
#define MCPSPAR_UNJUDGED_H

#include "harness/results/results.h"

/* For results that would pass. Adds a problem for each scenario, requirement, profile, revision and
 * transport in the scope of which nothing was judged. */
void unjudged_report(const scope *s, const catalogue *c, results *r);

#endif
