/* The plan of a run: scenario x case x revision x transport, less what is filtered. */
#ifndef MCPSPAR_PLAN_H
#define MCPSPAR_PLAN_H

#include "harness/results/verdicts.h"
#include "harness/run/options.h"

/* The included Lua files, and those among the --scenario patterns. */
texts plan_user_files(arena *a, const scope *s);

/* These are false, with the cause in `error`, if an option names something that does not exist. */
bool plan_check_files(texts files, buf *error);
bool plan_check_scope(const scope *s, const catalogue *c, buf *error);
bool plan_check_settings(named_texts settings, const catalogue *c, buf *error);

/* Whether the scenario passes the --scenario and --requirement filters. */
bool plan_selects(const scope *s, const catalogue *c, const scenario *sc);

/* A run that is not to be played already has its verdict. */
scenario_runs plan_build(const verdict_basis *basis, const run_options *options);

/* What the filters leave out. */
selection *plan_selection(const verdict_basis *basis);

#endif
