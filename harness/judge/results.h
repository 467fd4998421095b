/* Turns what the workers found into verdicts. The results are one JSON document, the content of
 * results.json (docs/reports.md), and the caller owns it. */
#ifndef MCPSPAR_RESULTS_H
#define MCPSPAR_RESULTS_H

#include "harness/judge/catalogue.h"
#include "harness/judge/scope.h"
#include "harness/judge/verdict.h"

enum { RESULTS_FORMAT = 1, RESULTS_MOST_SHARDS = 1000 };

/* What verdicts are reached against. All of it is lent. */
typedef struct {
  const catalogue *catalogue;
  const scope *scope;
  const cJSON *subject;
} judge;

cJSON *results_new(const scope *s);

/* A problem keeps the run from being judged; a notice does not. `output` is the end of what the
 * subject wrote, or "". The notice is lent, for a "kind" by which a merge can drop it. */
void results_add_problem(cJSON *results, const char *message, const char *output);
cJSON *results_add_notice(cJSON *results, const char *message, const char *output);

/* A problem with a "kind", by which a gate names it and a merge can take it back. */
PRINTF_LIKE(3) void results_add_obstacle(cJSON *results, const char *kind, const char *format, ...);

/* Fails the gate. Returns the blocker, lent, for its "message" and "advice". It has the id, role
 * and revision of `about`, which may be NULL. */
cJSON *results_add_blocker(cJSON *results, const char *kind, const cJSON *about);

bool results_are_complete(const cJSON *results);

/* Each broken finding, as {id, role, revision, waived, run, finding}. The caller owns the list, to
 * which the runs and the findings are lent. */
cJSON *results_breaks(const cJSON *results);

/* Sets a requirement's "example" from a scenario run and a finding in it, which may be NULL. */
void results_set_example(cJSON *row, const cJSON *run, const cJSON *finding);

/* Completes a row of "scenarios" from a worker's answer. */
void results_judge_scenario(const judge *j, cJSON *row, const cJSON *answer);

/* Adds "requirements": every one for the role, at each revision in scope. */
void results_judge_requirements(const judge *j, cJSON *results);

/* Adds the counts, the coverage and the exit status. It may be called again. */
exit_status results_conclude(cJSON *results);

#endif
