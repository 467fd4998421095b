/* A scenario run that goes wrong on a stdio process which earlier runs had used. It is played again
 * on a new one, and that decides its verdict, since the first transcript lacks the earlier traffic
 * and no command would reproduce it alone. What the first attempt showed becomes a notice. */
#ifndef MCPSPAR_HANDOVER_H
#define MCPSPAR_HANDOVER_H

#include "harness/judge/results.h"

/* Returns the judged attempt, which the caller owns, or NULL if the answer can stand. Its
 * transcript in the folder `out` (which may be NULL) is moved out of the next attempt's way. */
cJSON *handover_set_aside(const judge *j, const cJSON *row, const cJSON *answer, const char *out);

/* Whether the requirement is among the broken findings of a judged row. */
bool handover_breaks(const cJSON *row, const char *id);

/* Adds a notice if that attempt showed anything that the judged `row` does not. */
void handover_report(cJSON *results, const cJSON *attempt, const cJSON *row);

#endif
