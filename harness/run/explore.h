/* The generated conversations of a run. Each is a case of the scenario ROLE/explore, such as
 * "seed-0/17", and that name is all that it is drawn from. */
#ifndef MCPSPAR_EXPLORE_H
#define MCPSPAR_EXPLORE_H

#include "harness/results/verdicts.h"
#include "harness/run/options.h"

typedef LIST(scenario) conversations;

/* Whether it is the whole name of one. */
bool explore_is_name(const char *role, const char *name);

/* Those of --explore, and those that --scenario names, each for one revision and transport. */
conversations explore_plan(const verdict_basis *basis, const run_options *options);

/* Adds a problem if some were asked for, and none was judged. */
void explore_report_unjudged(const run_options *options, results *r);

#endif
