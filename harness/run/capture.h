/* Judging traffic that no scenario run made: what was served, proxied or recorded. The job runs in
 * this process, since it lasts as long as its user likes and has no deadline to enforce. */
#ifndef MCPSPAR_CAPTURE_H
#define MCPSPAR_CAPTURE_H

#include "harness/run/run.h"

/* Returns the results, in the catalogue's arena, or NULL and the cause in `error` if the options or
 * a file are wrong. Of the hooks, only `begun` is used. */
results *capture_execute(event_loop *loop, const job *j, const catalogue *c, const run_hooks *hooks,
                         buf *error);

/* The verdicts on what such a job answered, before any gate. */
results *capture_results(arena *a, const run_options *options, const catalogue *c,
                         const answer *captured);

#endif
