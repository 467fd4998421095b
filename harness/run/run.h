/* One run: find out what the subject is, play the scenarios against it, and judge them. */
#ifndef MCPSPAR_RUN_H
#define MCPSPAR_RUN_H

#include "harness/run/supervisor.h"

/* Gets a subject that is up and has been detected, as a job for the supervisor's workers. */
typedef void run_user(void *context, supervisor *s, job *j);

/* How a run is followed, and how selftest makes many short ones. Any member may be NULL. */
typedef struct {
  /* Once the options have proved usable, before the subject is started. */
  void (*begun)(void *context);
  /* As each scenario run gets its verdict, in no fixed order. */
  void (*progress)(void *context, const scenario_run *run, size_t done, size_t total);
  /* As each attempt ends. */
  void (*answered)(void *context, const answer *played);
  /* In place of the scenarios. The results then have only the subject, or the problems. */
  run_user *instead;
  void *context;

  const catalogue *catalogue; /* selftest's, which is then not loaded again */
  pool *workers;
  const char *until_broken; /* a requirement's ID */
} run_hooks;

/* Returns the results, or NULL and the cause in `error` if the options are wrong. `loop` should
 * catch signals: one ends the run early, with results that are `interrupted`. */
results *run_execute(event_loop *loop, arena *a, const run_options *options, const run_hooks *hooks,
                     buf *error);

/* Checks the settings, loads the baseline if the options name one, and makes the folders under
 * --out. False, with the cause in `error`, if any of that fails. */
bool run_prepare(const run_options *options, const catalogue *c, const baseline **known,
                 buf *error);

/* Concludes the results by that baseline and the options' rules (see gate_conclude). */
void run_gate(const run_options *options, const catalogue *c, const baseline *known, bool always,
              results *r);

#endif
