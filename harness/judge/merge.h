/* Several results as one: the shards of a run, a server on each transport, an SDK in each role.
 * `parts` is a non-empty array of results, each with the "source" that messages call it by. */
#ifndef MCPSPAR_MERGE_H
#define MCPSPAR_MERGE_H

#include "harness/json/json.h"

/* The caller owns the merged results, and concludes them. Whatever keeps the parts from being the
 * whole of one subject is among their problems. With `shard`, the parts are that shard of several
 * runs, and so is the whole. */
cJSON *merge_results(const cJSON *parts, const cJSON *shard);

/* Adds to the list `key` of `to` the strings that only that of `from` has. */
void merge_texts(cJSON *to, const cJSON *from, const char *key);

/* The parts in an array for each subject. The caller owns the arrays, which borrow the parts. */
cJSON *merge_group_by_subject(const cJSON *parts);

/* Adds a problem to `merged` for each way in which the parts do not make a whole. Returns whether
 * every shard is there, unless `one_shard` says that only one is meant to be. */
bool merge_check(const cJSON *parts, bool one_shard, cJSON *merged);

/* The name and version of what the part judged in `role`, lent, or NULL. */
const cJSON *merge_identity(const cJSON *part, const char *role);

#endif
