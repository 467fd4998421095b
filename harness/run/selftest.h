/* Proves the checks both ways: quiet on the reference peers and on their legal variants, and loud
 * on a seeded fault for each requirement. */
#ifndef MCPSPAR_SELFTEST_H
#define MCPSPAR_SELFTEST_H

#include "harness/judge/catalogue.h"
#include "harness/run/run.h"

/* `failure` is NULL if the proof held. The strings are lent for the call. */
typedef void selftest_listener(void *context, const char *kind, const char *name,
                               const char *failure);

/* Uses the program, jobs, timeout, role and requirement filter of `options`. Returns false if it
 * was interrupted. */
bool selftest_run(hub *h, const run_options *options, catalogue *c, selftest_listener *listener,
                  void *context);

#endif
