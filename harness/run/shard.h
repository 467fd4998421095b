/* One part of a run's plan, so that several machines can share the run. */
#ifndef MCPSPAR_SHARD_H
#define MCPSPAR_SHARD_H

#include "harness/results/results.h"

/* Marks the results as that shard, and moves the other shards' scenario runs to `left_out`. */
void shard_keep(shard which, const scope *s, results *r, scenario_runs *left_out);

/* Marks as deferred each unexercised requirement that only other shards set out to check. */
void shard_defer(results *r, scenario_runs left_out);

#endif
