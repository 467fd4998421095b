/* Keeps count of what a subject hangs on, so that harness/lua/scenario/hangs.lua can cut later
 * waits short. `hangs h = {0}` is ready, and grows in an arena. */
#ifndef MCPSPAR_HANGS_H
#define MCPSPAR_HANGS_H

#include "harness/run/job.h"

typedef struct {
  const char
      *use; /* a method, or a method, a space and the tool, prompt or resource that it names */
  int weight;
  bool was_answered;
} hang_count;

typedef struct {
  LIST(hang_count) counts;
  int in_a_row;
} hangs;

/* Takes in a run's waits, and brings `hung` up to date. Returns false once the subject has hung so
 * often in a row that there is no use in going on. */
bool hangs_note(arena *a, hangs *h, const waits *seen, texts *hung);

#endif
