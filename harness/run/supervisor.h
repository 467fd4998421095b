/* The supervisor's view of a run: the workers, the HTTP server if the subject is one, the issuer
 * that it trusts, and whether a signal has come. Its owner ends it with supervisor_end. */
#ifndef MCPSPAR_SUPERVISOR_H
#define MCPSPAR_SUPERVISOR_H

#include "harness/run/issuer.h"
#include "harness/run/pool.h"
#include "harness/run/service.h"

typedef struct {
  event_loop *loop; /* lent */
  pool *pool;
  bool borrows_pool;
  service *service; /* NULL unless the subject has a URL */
  issuer issuer;
  int interrupted; /* the signal, or 0 */
} supervisor;

/* How many processes work at once, unless --jobs says. */
int supervisor_usual_jobs(void);

/* `lent` is a pool to use, or NULL. */
void supervisor_begin(supervisor *s, event_loop *loop, const run_options *options, pool *lent);
void supervisor_end(supervisor *s);

/* Waits for one event, at most `timeout_ms` if that is not negative. False once interrupted. */
bool supervisor_pump(supervisor *s, double timeout_ms);

/* Runs one job and waits for it. The caller owns the reply, which is NULL if interrupted. */
cJSON *supervisor_ask(supervisor *s, const job *j);

#endif
