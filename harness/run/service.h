/* The HTTP server under test: whether its replicas listen, and with --start their processes. The
 * caller owns the service, which borrows the loop. */
#ifndef MCPSPAR_SERVICE_H
#define MCPSPAR_SERVICE_H

#include "harness/base/list.h"
#include "harness/io/loop.h"

typedef struct service service;

/* Handles the loop's next event, if one comes in time, passing it to service_handle among others.
 * Returns false once the run is interrupted. */
typedef bool service_pump(void *context, double timeout_ms);

typedef struct {
  const char *url;
  const char *start; /* a shell command, or NULL; in both, {port} stands for a free port */
  texts urls;        /* in place of `url`: replicas, which one process of the command serves */
  size_t replicas;   /* or so many processes, each with a port of its own */
  double startup_ms;
  service_pump *pump;
  void *context;
} service_options;

service *service_new(event_loop *loop, const service_options *options);
/* Stops the processes. */
void service_free(service *s);

/* Gives {issuer} in the command its value. */
void service_name_issuer(service *s, const char *url);

/* That of the first replica. */
const char *service_url(const service *s);
texts service_urls(arena *a, const service *s);
/* The end of what a process has written since it started: the one in trouble, or else the first. */
const char *service_output(const service *s);

/* Starts the processes, if there is a command, and waits until each URL takes connections. */
bool service_start(service *s, buf *problem);
/* Stops the process that serves the replica at `index`, and starts it again. */
bool service_restart(service *s, size_t index, buf *problem);
/* Whether a process has been seen to exit. This does not wait. */
bool service_has_exited(const service *s);
/* Gives a dying server time to go, then says whether it has, and how in `how`. */
bool service_is_gone(service *s, buf *how);
/* Stops the processes, if there are any. Returns false if a URL still takes connections after that:
 * no portable call names a listener's owner, but one that outlives the command may be a stranger.
 */
bool service_stop(service *s);

void service_handle(service *s, const loop_event *event);

#endif
