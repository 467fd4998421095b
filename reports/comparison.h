/* Several subjects side by side. */
#ifndef MCPSPAR_COMPARISON_H
#define MCPSPAR_COMPARISON_H

#include "harness/results/report.h"

typedef struct {
  const requirement_row *row; /* the first subject's that has one */
  requirement_rows cells;     /* each subject's own, or NULL */
  bool differs;
} comparison_line;

typedef LIST(comparison_line) comparison;

/* Each requirement once, and those of one role and revision together, in the order of their first
 * mention. It lives in the arena of the first subject. */
comparison comparison_of(results_list subjects);

/* As JSON, which the caller owns (docs/formats.md). */
cJSON *comparison_write(results_list subjects);

#endif
