/* Which scenario runs there are: scenario x case x revision x transport, less what is filtered. */
#ifndef MCPSPAR_MATRIX_H
#define MCPSPAR_MATRIX_H

#include "harness/judge/results.h"
#include "harness/run/run.h"

/* The included Lua files, and those among the --scenario patterns. The caller owns the array. NULL,
 * with the cause in `error`, if one cannot be read. */
cJSON *matrix_user_files(const scope *s, buf *error);

/* False, with the cause in `error`, if an option names something that does not exist. */
bool matrix_check_scope(const scope *s, const catalogue *c, buf *error);

/* The same for the names that --set gives. */
bool matrix_check_settings(const cJSON *settings, const catalogue *c, buf *error);

/* Whether the scenario passes the --scenario and --requirement filters. */
bool matrix_selects(const scope *s, const catalogue *c, const cJSON *scenario);

/* Appends a row per run to `rows`. One that is not to be played already has its verdict. */
void matrix_build(const judge *j, const run_options *options, cJSON *rows);

/* What the filters leave out, by which a baseline's entry is known to be stale or only unseen. The
 * caller owns it: {role, transports, requirements, revisions_left_out, left_out}. */
cJSON *matrix_selection(const judge *j);

#endif
