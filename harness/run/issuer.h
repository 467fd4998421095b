/* The authorization server of --issuer, in a process that lasts as long as the run. `issuer i =
 * {0}` is one that was never started. Its owner ends it with issuer_stop. */
#ifndef MCPSPAR_ISSUER_H
#define MCPSPAR_ISSUER_H

#include "harness/run/run.h"

typedef struct {
  int process;
  bool exited;
  buf output, errors;
} issuer;

void issuer_start(issuer *i, hub *h, const run_options *options);
void issuer_handle(issuer *i, const hub_event *event);

/* Whether it has announced itself, or never will. */
bool issuer_is_settled(const issuer *i);

/* Its "url" and "key", which the caller owns, or NULL and the cause in `problem`. */
cJSON *issuer_announcement(const issuer *i, buf *problem);

void issuer_stop(issuer *i, hub *h);

#endif
