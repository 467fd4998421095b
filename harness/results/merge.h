/* Several results as one: the shards of a run, a server on each transport, an SDK in each role.
 * `parts` is never empty. What is made lives in their arena, and shares their scenario runs. */
#ifndef MCPSPAR_MERGE_H
#define MCPSPAR_MERGE_H

#include "harness/results/results.h"

/* The caller concludes the merged results. Whatever keeps the parts from being the whole of one
 * subject is among their problems. With `one`, the parts are that shard of several runs, and so is
 * the whole. */
results *merge_results(results_list parts, shard *one);

typedef LIST(results_list) results_groups;

results_groups merge_group_by_subject(results_list parts);

/* Adds a problem to `merged` for each way in which the parts do not make a whole. Returns whether
 * every shard is there, unless `one_shard` says that only one is meant to be. */
bool merge_check(results_list parts, bool one_shard, results *merged);

/* What the part judged in `role`, or NULL. */
const subject *merge_identity(const results *part, const char *role);

#endif
