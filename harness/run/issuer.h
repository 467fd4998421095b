/* The authorization server of --issuer, in a process that lasts as long as the run. `issuer i =
 * {0}` is one that was never started. Its owner ends it with issuer_stop. */
#ifndef MCPSPAR_ISSUER_H
#define MCPSPAR_ISSUER_H

#include "harness/run/job.h"

typedef struct {
  int process;
  bool exited;
  buf output, errors;
} issuer;

void issuer_start(issuer *i, event_loop *loop, const run_options *options, const char *algorithm);
void issuer_handle(issuer *i, const loop_event *event);

/* Whether it has announced itself, or never will. */
bool issuer_is_settled(const issuer *i);

/* NULL, and the cause in `problem`, if it could not start. */
trusted_issuer *issuer_announcement(arena *a, const issuer *i, buf *problem);

void issuer_stop(issuer *i, event_loop *loop);

#endif
