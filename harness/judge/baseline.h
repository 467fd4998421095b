/* Failures that the user already knows of. The caller owns a baseline, which is a JSON array of
 * entries. An entry has:
 *
 *   id, where                     what the file calls it, and "file:line"
 *   line, last_line               of its first and last keys
 *   reason, expires, scenario,    as the file gives them, if it does
 *   role, revision, transport
 *   flaky                         it may pass without being stale
 *   official                      the id names a scenario of the official suite
 *   partial                       that scenario checks more than its counterparts here
 *   requirements, scenarios       what it stands for: {id, passive, roles, revisions, transports},
 *                                 and patterns
 *
 * An entry needs no catalogue, so results carry their baseline with them to a gate. */
#ifndef MCPSPAR_BASELINE_H
#define MCPSPAR_BASELINE_H

#include "harness/judge/catalogue.h"

/* Returns NULL, and the file, line and cause in `error`, if the file cannot be used. */
cJSON *baseline_load(const char *path, const catalogue *c, buf *error);

/* The same for a file that is to be rewritten: it need not exist, and cannot be the official
 * suite's. */
cJSON *baseline_load_for_update(const char *path, const catalogue *c, buf *error);

/* Marks the failures that an entry covers as waived, in place of earlier waivers, and records the
 * baseline in the results. Given NULL, the recorded one and its waivers stand. Either way it lists
 * the stale entries in "stale", and blocks the gate for the expired ones. */
void baseline_apply(const cJSON *baseline, cJSON *results);

/* Whether the entry is about this finding of this scenario run. */
bool baseline_covers(const cJSON *entry, const cJSON *run, const cJSON *finding);

/* For each entry in turn, whether the results show that its failure is gone: it was exercised, it
 * never broke, and no run that might have broken it went unjudged. The caller frees the array. */
bool *baseline_find_stale(const cJSON *baseline, const cJSON *results);

/* Rewrites the file without its stale entries and with one for each new failure, and says so in a
 * notice. Returns false, with a problem in the results, if it cannot be written. */
bool baseline_update(const char *path, const cJSON *baseline, const catalogue *c, cJSON *results);

#endif
