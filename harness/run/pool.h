/* The worker processes, seen from the supervisor. Deadlines are enforced from here, because nothing
 * inside a Lua state can stop every loop. The caller owns the pool, which borrows the loop. */
#ifndef MCPSPAR_POOL_H
#define MCPSPAR_POOL_H

#include "harness/run/job.h"

typedef struct pool pool;

enum { POOL_LONG_JOB_MS = 1000 };

/* Workers are started when they are first needed. A job that takes long is most likely waiting for
 * a timeout, so up to `spares` more work in the place of those. */
pool *pool_new(event_loop *loop, const char *program, int size, int spares);

/* Waits for the workers to stop their subjects, or with `at_once` kills them all. */
void pool_free(pool *p, bool at_once);

bool pool_has_room(const pool *p);
bool pool_is_idle(const pool *p);

enum { POOL_ANY = -1 };

/* Gives the job to the idle worker of that number, or to any, and returns its number. When the job
 * is over, `*reply` is set to a tree that the caller then owns: {"error": ...} if the worker died
 * or overran the job's deadline. */
int pool_submit(pool *p, int number, const job *j, cJSON **reply);

/* Takes the event if it is a worker's. */
void pool_handle(pool *p, const loop_event *event);

/* The replica, from 1, that a worker has asked to have restarted, or else 0. That worker has no
 * deadline until it is told how it went: `problem` is empty if the replica listens again. */
int64_t pool_take_restart(pool *p, int *number);
void pool_end_restart(pool *p, int number, const char *problem);

/* Kills the workers that are overdue. Returns the time until the next deadline or until a spare may
 * begin, or -1. */
double pool_enforce_deadlines(pool *p);

#endif
