/* The six verdicts and the exit statuses. Names are static text. */
#ifndef MCPSPAR_VERDICT_H
#define MCPSPAR_VERDICT_H

#include "harness/json/json.h"

/* When verdicts combine, the later one here wins. */
typedef enum {
  VERDICT_NOT_APPLICABLE,
  VERDICT_NOT_EXERCISED,
  VERDICT_PASS,
  VERDICT_ERROR,
  VERDICT_WARN,
  VERDICT_FAIL,
  VERDICT_COUNT,
} verdict;

typedef enum {
  STATUS_PASSED = 0,
  STATUS_FAILED = 1,
  STATUS_USAGE = 2,
  STATUS_UNJUDGED = 3,
} exit_status;

const char *verdict_name(verdict v);

/* The "verdict" member of a row of the results. */
verdict verdict_of(const cJSON *row);
void verdict_set(cJSON *row, verdict v, const char *reason);

verdict verdict_when_broken(const char *level);

static inline bool verdict_is_broken(verdict v) {
  return v == VERDICT_WARN || v == VERDICT_FAIL;
}

/* Whether it counts towards coverage. */
static inline bool verdict_is_judged(verdict v) {
  return v == VERDICT_PASS || verdict_is_broken(v);
}

/* Whether a finding, a scenario or a requirement in the results makes the run fail. */
bool verdict_blocks(const cJSON *row, bool strict);

#endif
