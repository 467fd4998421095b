/* The worker processes, seen from the supervisor. Deadlines are enforced from here, because nothing
 * inside a Lua state can stop every loop. The caller owns the pool, which borrows the hub. */
#ifndef MCPSPAR_POOL_H
#define MCPSPAR_POOL_H

#include "harness/io/hub.h"
#include "harness/json/json.h"

typedef struct pool pool;

/* Workers are started when they are first needed. */
pool *pool_new(hub *h, const char *program, int size);

/* Waits for the workers to stop their subjects, or with `at_once` kills them all. */
void pool_free(pool *p, bool at_once);

bool pool_has_room(const pool *p);
bool pool_is_idle(const pool *p);

/* Needs room. When the job is over, `*answer` is set to a tree that the caller then owns:
 * {"error": ...} if the worker died or overran the job's "deadline_ms". Returns the worker's
 * number. */
int pool_submit(pool *p, const cJSON *job, cJSON **answer);
/* The same, for the worker of that number, which must be idle. */
void pool_submit_to(pool *p, int number, const cJSON *job, cJSON **answer);

/* Takes the event if it is a worker's. */
void pool_handle(pool *p, const hub_event *event);

/* Kills the workers that are overdue. Returns the time until the next deadline, or -1. */
double pool_enforce_deadlines(pool *p);

#endif
