#include "harness/run/supervisor.h"

#include <string.h>
#include <unistd.h>

enum { MOST_DEFAULT_JOBS = 8 };

int supervisor_usual_jobs(void) {
  long processors = sysconf(_SC_NPROCESSORS_ONLN);
  return processors > MOST_DEFAULT_JOBS ? MOST_DEFAULT_JOBS : processors > 1 ? (int)processors : 1;
}

/* A user who gives a number gets no more than that. */
static pool *pool_for(event_loop *loop, const run_options *options) {
  int usual = supervisor_usual_jobs();
  /* Each worker starts a gateway of its own, and two cannot have one port. */
  if (is_gateway(options) && options->url && !strstr(options->url, "{port}"))
    return pool_new(loop, options->program, 1, 0);
  return options->jobs ? pool_new(loop, options->program, (int)options->jobs, 0)
                       : pool_new(loop, options->program, usual, usual);
}

static bool pump_for_service(void *context, double timeout_ms) {
  return supervisor_pump(context, timeout_ms);
}

void supervisor_begin(supervisor *s, event_loop *loop, const run_options *options, pool *lent) {
  *s =
      (supervisor){.loop = loop, .borrows_pool = lent != NULL, .interrupted = loop_caught_signal()};
  s->pool = lent ? lent : pool_for(loop, options);
  if (options->url && !is_gateway(options))
    s->service = service_new(loop, &(service_options){
                                       .url = options->url,
                                       .urls = options->urls,
                                       .replicas = (size_t)options->replicas,
                                       .start = options->start,
                                       .startup_ms = (double)options->timeout_ms * STARTUP_TIMEOUTS,
                                       .pump = pump_for_service,
                                       .context = s,
                                   });
}

void supervisor_end(supervisor *s) {
  if (!s->borrows_pool)
    pool_free(s->pool, s->interrupted != 0);
  service_free(s->service);
  issuer_stop(&s->issuer, s->loop);
}

/* The worker waits meanwhile, and no other has a job. */
static void restart_if_asked(supervisor *s) {
  int worker = 0;
  int64_t replica = pool_take_restart(s->pool, &worker);
  buf problem = {0};
  if (replica && !service_restart(s->service, (size_t)replica - 1, &problem) && !problem.len)
    buf_puts(&problem, "the run was interrupted");
  if (replica)
    pool_end_restart(s->pool, worker, buf_text(&problem));
  buf_free(&problem);
}

bool supervisor_pump(supervisor *s, double timeout_ms) {
  if (s->interrupted)
    return false;
  double until_deadline = pool_enforce_deadlines(s->pool);
  if (until_deadline >= 0 && (timeout_ms < 0 || until_deadline < timeout_ms))
    timeout_ms = until_deadline;
  const loop_event *event = loop_next(s->loop, timeout_ms);
  if (event && event->type == LOOP_SIGNAL) {
    s->interrupted = event->number;
  } else if (event) {
    pool_handle(s->pool, event);
    issuer_handle(&s->issuer, event);
    if (s->service)
      service_handle(s->service, event);
    restart_if_asked(s);
  }
  return !s->interrupted;
}

cJSON *supervisor_ask(supervisor *s, const job *j) {
  cJSON *reply = NULL;
  if (!s->interrupted)
    pool_submit(s->pool, POOL_ANY, j, &reply);
  /* After an interruption the pool is only freed, so it never writes through this pointer. */
  while (!reply && supervisor_pump(s, -1))
    continue;
  return reply;
}
