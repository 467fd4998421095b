/* Proves the checks both ways: quiet on the reference peers and on their legal variants, and loud
 * on a seeded fault for each requirement. */
#ifndef MCPSPAR_SELFTEST_H
#define MCPSPAR_SELFTEST_H

#include "harness/run/run.h"

typedef struct {
  const run_options *options; /* for the program, jobs, timeout, role and requirement filter */
  texts files;                /* the only ones of peers/reference/faults/ to try */
  bool brief;                 /* one transport will do for each fault */
  /* `failure` is NULL if the proof held. The strings are lent for the call. */
  void (*report)(void *context, const char *kind, const char *name, const char *failure);
  void *context;
} selftest_options;

/* Returns false if it was interrupted. */
bool selftest_run(event_loop *loop, const selftest_options *asked, const catalogue *c);

#endif
