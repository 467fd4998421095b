/* What a run needs when its subject is a program with no driver. */
#ifndef MCPSPAR_DRIVERLESS_H
#define MCPSPAR_DRIVERLESS_H

#include "harness/run/options.h"

/* A scenario may start such a program many times, and gets this many of the usual deadlines. */
enum { DRIVERLESS_DEADLINES = 10 };

static inline bool driverless(const run_options *o) {
  return o->host || o->official_driver;
}

/* Whether the command has a placeholder that can stand for a server on that transport. */
bool driverless_takes(const run_options *o, const char *transport);

/* A folder for the files that the program is given, which goes with the arena. NULL on failure. */
const char *driverless_scratch(arena *a);

/* Adds notices of what would have more of the program judged. */
void driverless_advise(const run_options *o, results *r);

#endif
