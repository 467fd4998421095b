/* What changed between two results. */
#ifndef MCPSPAR_DIFF_H
#define MCPSPAR_DIFF_H

#include "harness/results/results.h"

/* A requirement, which has an `id` and a `level`, or a scenario run, which has a `name` and a
 * `transport`. A state is a verdict, with " (known)" if it is waived, or "absent". */
typedef struct {
  const char *id, *name, *role, *revision, *transport, *level;
  const char *change; /* "regressed", "improved", "added", "removed" or "changed" */
  const char *before, *after;
} change;

typedef LIST(change) changes;

typedef struct {
  changes requirements, scenarios;
} diff;

/* It lives in the arena of `after`. */
diff diff_results(const results *before, const results *after);

#endif
