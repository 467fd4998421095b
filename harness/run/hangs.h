/* Keeps count of what a subject hangs on, so that harness/lua/scenario/hangs.lua can cut later
 * waits short. A use is a method, or a method, a space and the tool, prompt or resource that it
 * names. */
#ifndef MCPSPAR_HANGS_H
#define MCPSPAR_HANGS_H

#include "harness/json/json.h"

typedef struct {
  cJSON *weights, *answered; /* by use */
  int in_a_row;
} hangs;

/* The caller ends it with hangs_free. */
hangs hangs_new(void);

/* Takes in a run's answer, and brings the job's "hung" up to date. Returns false once the subject
 * has hung so often in a row that there is no use in going on. */
bool hangs_note(hangs *h, const cJSON *answer, cJSON *job);

void hangs_free(hangs *h);

#endif
