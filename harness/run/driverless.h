/* What a run needs when its subject is a program with no driver. */
#ifndef MCPSPAR_DRIVERLESS_H
#define MCPSPAR_DRIVERLESS_H

#include "harness/run/options.h"

/* A scenario may start such a program many times, and gets this many of the usual deadlines. */
enum { DRIVERLESS_DEADLINES = 10 };

static inline bool driverless(const run_options *options) {
  return options->host || options->official_driver;
}

/* A folder for the files that the program is given, which goes with the arena. NULL on failure. */
const char *driverless_scratch(arena *a);

/* Adds notices of what would have more of the program judged. */
void driverless_advise(const run_options *options, results *r);

#endif
