/* Turns what the rules and the scenarios found into verdicts. */
#ifndef MCPSPAR_VERDICTS_H
#define MCPSPAR_VERDICTS_H

#include "harness/results/results.h"

/* What verdicts are reached against. All of it is lent. */
typedef struct {
  const catalogue *catalogue;
  const scope *scope;
  const subject *subject;
  arena *arena; /* that of the results */
} verdict_basis;

/* How a scenario ended itself early. */
typedef struct {
  verdict verdict;
  const char *reason;
  bool control_failed;
} scenario_stop;

/* What came of playing a scenario run again by itself. */
typedef struct {
  texts broken;
  bool has_culprit; /* the subject had died under the first attempt, and another run makes it die */
} second_attempt;

/* What Lua reports of a scenario run, or of traffic that it captured. */
typedef struct {
  scenario_run seen; /* its findings have no verdicts yet */
  const char *error;
  scenario_stop *stop;
  second_attempt *repeated;
} run_report;

/* Completes a row of the plan. */
void verdict_of_run(const verdict_basis *basis, scenario_run *run, const run_report *report);

/* Adds a row for every requirement of the role, at each revision in scope. */
void verdicts_of_requirements(const verdict_basis *basis, scenario_runs runs, results *r);

#endif
