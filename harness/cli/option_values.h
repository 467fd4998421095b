/* The readers of the options' values. Each gets the address of its member of the options, and says
 * whether the text will do. What it makes lives in the arena, and borrows the text. */
#ifndef MCPSPAR_OPTION_VALUES_H
#define MCPSPAR_OPTION_VALUES_H

#include <stdbool.h>

#include "harness/base/arena.h"

typedef bool option_reader(arena *a, void *member, const char *text);

/* Into a text. */
option_reader read_text, read_role, read_issuer, read_claims, read_seed;
option_reader read_circumstances;
/* Into a list of texts. The second splits at commas. */
option_reader read_item, read_items, read_header, read_call, read_origin, read_transport;
/* Into an int64_t. */
option_reader read_jobs, read_repeat, read_explore, read_version, read_port, read_timeout,
    read_sample, read_replicas;
/* Into the run_options: the first is their `url`, and several are their `urls`. */
option_reader read_url;
/* Into a shard, gate_rules and named_texts. */
option_reader read_shard, read_thresholds, read_setting;

#endif
