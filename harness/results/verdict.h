/* The levels and the six verdicts. */
#ifndef MCPSPAR_VERDICT_H
#define MCPSPAR_VERDICT_H

#include <stdbool.h>
#include <stdint.h>

typedef enum { LEVEL_MUST = 1, LEVEL_SHOULD, LEVEL_POLICY, LEVEL_END } level;

/* When verdicts combine, the later one here wins. */
typedef enum {
  VERDICT_PENDING, /* of a scenario run that is still to be played */
  VERDICT_NOT_APPLICABLE,
  VERDICT_NOT_EXERCISED,
  VERDICT_PASS,
  VERDICT_ERROR,
  VERDICT_WARN,
  VERDICT_FAIL,
  VERDICT_END,
} verdict;

typedef struct {
  int64_t judged, applicable;
} level_coverage;

typedef struct {
  level_coverage of[LEVEL_END];
} coverage;

extern const char *const level_names[LEVEL_END + 1];
extern const char *const verdict_names[VERDICT_END + 1];

static inline verdict verdict_when_broken(level l) {
  return l == LEVEL_SHOULD ? VERDICT_WARN : VERDICT_FAIL;
}

static inline bool verdict_is_broken(verdict v) {
  return v == VERDICT_WARN || v == VERDICT_FAIL;
}

/* Whether it counts towards coverage. */
static inline bool verdict_is_judged(verdict v) {
  return v == VERDICT_PASS || verdict_is_broken(v);
}

/* Whether a finding, a scenario run or a requirement with that verdict makes the run fail. */
static inline bool verdict_blocks(verdict v, bool waived, bool strict) {
  return (v == VERDICT_FAIL || (v == VERDICT_WARN && strict)) && !waived;
}

#endif
