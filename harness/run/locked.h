/* A server that answers 401 to a run with no credentials. Only its authorization can be judged, and
 * the rest is not exercised. Both functions do nothing to the results of any other subject. */
#ifndef MCPSPAR_LOCKED_H
#define MCPSPAR_LOCKED_H

#include "harness/results/results.h"

/* Settles the scenario runs that cannot be played. */
void locked_hold_back(const scope *s, results *r);

/* Says what the idle rules lack, once the requirements have their verdicts. */
void locked_explain(const scope *s, results *r);

#endif
