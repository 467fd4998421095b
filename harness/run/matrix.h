/* The plan of a run: scenario x case x revision x transport, less what is filtered. */
#ifndef MCPSPAR_MATRIX_H
#define MCPSPAR_MATRIX_H

#include "harness/results/verdicts.h"
#include "harness/run/options.h"

/* The included Lua files, and those among the --scenario patterns. */
texts matrix_user_files(arena *a, const scope *s);

/* These are false, with the cause in `error`, if an option names something that does not exist. */
bool matrix_check_files(texts files, buf *error);
bool matrix_check_scope(const scope *s, const catalogue *c, buf *error);
bool matrix_check_settings(named_texts settings, const catalogue *c, buf *error);

/* Whether the scenario passes the --scenario and --requirement filters. */
bool matrix_selects(const scope *s, const catalogue *c, const scenario *sc);

/* A run that is not to be played already has its verdict. */
scenario_runs matrix_build(const verdict_basis *basis, const run_options *options);

/* What the filters leave out. */
selection *matrix_selection(const verdict_basis *basis);

#endif
