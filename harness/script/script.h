/* Runs Lua. */
#ifndef MCPSPAR_SCRIPT_H
#define MCPSPAR_SCRIPT_H

#include "harness/io/loop.h"
#include "harness/json/json.h"

/* The module that does every job (harness/run/job.h). */
#define SCRIPT_MAIN "harness.lua.commands.main"

typedef struct script script;

/* A Lua state. Handles that it opens stay open on `loop`, which may be NULL if it does no I/O. */
script *script_new(event_loop *loop);
void script_free(script *s);

/* What a script in a worker can ask of the supervisor. */
typedef struct {
  void (*renew_deadline)(void *context);
  /* Returns once the replica, counted from 1, listens again, or with the cause in `problem`. */
  void (*restart_replica)(void *context, int64_t replica, buf *problem);
  void *context;
} script_supervisor;

void script_supervise(script *s, script_supervisor supervisor);

/* Calls the function that the embedded `module` returns, with `input`. The caller owns the answer,
 * which is {"error": message} if the script raised one. */
cJSON *script_run(script *s, const char *module, const cJSON *input);

/* The same, in a state of its own. */
cJSON *script_call(event_loop *loop, const char *module, const cJSON *input);

#endif
