/* The command that shows one scenario run again. It lives in the arena. */
#ifndef MCPSPAR_RERUN_H
#define MCPSPAR_RERUN_H

#include "harness/run/options.h"

const char *rerun_by_playing(arena *a, const scenario_run *run, const run_options *options,
                             const catalogue *c);

/* NULL unless it has a recording or a transcript. */
const char *rerun_by_check(arena *a, const scenario_run *run, const run_options *options);

#endif
