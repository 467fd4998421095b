/* How much a broken requirement hurts, and what a report says about it. */
#ifndef MCPSPAR_HARM_H
#define MCPSPAR_HARM_H

#include "harness/json/record.h"

/* Worst first, as in harness/lua/rules/advice.lua. */
typedef enum {
  HARM_UNSTATED,
  HARM_SECURITY,
  HARM_WRONG_DATA,
  HARM_OUTAGE,
  HARM_COMPATIBILITY,
  HARM_WASTE,
  HARM_DIAGNOSIS,
  HARM_CONVENTION,
  HARM_END,
} harm;

extern const char *const harm_names[HARM_END + 1];

/* A sentence for each, which stands in for a requirement's own. NULL for the first. */
extern const char *const harm_meanings[HARM_END];

/* A text that is absent is NULL. */
typedef struct {
  harm harm;
  const char *matters, *mend;
  const char *cause; /* if it is a known default of the subject's SDK */
} requirement_advice;

extern const record_type advice_type;

/* For sorting. A project's own requirement that states no harm is not taken for a slight one. */
static inline int harm_rank(harm h) {
  return h ? (int)h : HARM_OUTAGE;
}

static inline const char *advice_matters(const requirement_advice *a) {
  return a->matters ? a->matters : harm_meanings[a->harm];
}

#endif
