/* What changed between two results. */
#ifndef MCPSPAR_DIFF_H
#define MCPSPAR_DIFF_H

#include "harness/json/json.h"

/* The caller owns {"requirements", "scenarios"}. Each lists the rows whose state differs, with what
 * identifies the row, its "old" and "new" states, and the "change". A state is a verdict, with
 * " (known)" if it is waived, or "absent". A change is "regressed", "improved", "added", "removed"
 * or "changed". */
cJSON *diff_results(const cJSON *before, const cJSON *after);

#endif
