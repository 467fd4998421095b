/* Judging traffic that no scenario run made: what was served, proxied or recorded. The job runs in
 * this process, since it lasts as long as its user likes and has no deadline to enforce. */
#ifndef MCPSPAR_HEARING_H
#define MCPSPAR_HEARING_H

#include "harness/run/run.h"

/* A job for harness/lua/commands/main.lua with all that the options say. The caller owns it. */
cJSON *hearing_new_job(const run_options *options, const char *kind);

/* Returns the results, which the caller owns, or NULL and the cause in `error` if the options or a
 * file are wrong. */
cJSON *hearing_execute(hub *h, const run_options *options, const catalogue *c, const cJSON *job,
                       buf *error);

#endif
