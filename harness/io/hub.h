/* All I/O of a process: sockets, children and HTTP transfers on one libuv loop.
 *
 * Things are named by numbers, and what happens to them is pulled with hub_next. Nothing calls
 * back, so a script may raise an error at any point, and a handle can outlive the Lua state that
 * opened it. The hub owns every handle until hub_close. Numbers are never reused, and an operation
 * on a closed handle does nothing.
 *
 * Functions that open something return its number, or a negative code for hub_strerror. */
#ifndef MCPSPAR_HUB_H
#define MCPSPAR_HUB_H

#include <stdbool.h>
#include <stdint.h>

#include "harness/base/buf.h"

typedef struct hub hub;

typedef enum {
  HUB_ACCEPT, /* `number` is the new connection */
  HUB_SENT,   /* `data` is the request head that a transfer wrote */
  HUB_HEAD,   /* `data` is a transfer's final response head */
  HUB_DATA,
  HUB_STDERR,
  HUB_END,    /* no more data; see `how`, and `data` for the system's words */
  HUB_EXIT,   /* after all of a child's output; `number` is its status, or minus its signal */
  HUB_SIGNAL, /* `number` is the signal */
} hub_event_type;

typedef struct {
  hub_event_type type;
  int handle;
  int number;
  const char *how; /* "clean", "cut", "reset", "refused", "failed", or "overlong" for a head */
  buf data;
} hub_event;

typedef struct {
  const char *url;
  const char *method;         /* NULL to connect and do no more */
  const char *const *headers; /* NULL-ended, in libcurl's notation */
  const char *body;           /* NULL for none */
  size_t body_len;
} hub_request;

/* Told of each process group as it starts and ends. */
typedef void hub_group_observer(void *context, int group, bool started);

hub *hub_new(void);
/* Stops every child first. */
void hub_free(hub *h);
const char *hub_strerror(int code);
double hub_now_ms(void);

/* The next event, lent until the next call, or NULL once `timeout_ms` has passed with no I/O left
 * to read. A negative timeout waits without limit. */
const hub_event *hub_next(hub *h, double timeout_ms);

/* Turns SIGINT, SIGTERM and SIGHUP into events, for one hub at a time. A process that is still
 * there some seconds after one is ended, with status 3. */
void hub_catch_signals(hub *h);

/* Has a process group ended if this process dies first, even of SIGKILL; or no longer. That is done
 * for each child's group, unless there is an observer, whose job it then is. */
void hub_guard_group(hub *h, int group, bool guarded);
void hub_observe_groups(hub *h, hub_group_observer *observer, void *context);

/* Binds 127.0.0.1; a `*port` of 0 is replaced by the one chosen. Without `accepting`, the port is
 * held and every connection to it is refused. */
int hub_listen(hub *h, int *port, bool accepting);
/* Bytes written before the connection stands are sent when it does. */
int hub_connect(hub *h, const char *host, int port);
/* This process's standard input and output. Writing to it blocks, until a signal comes. */
int hub_stdio(hub *h);
/* A child in its own process group, on pipes. The group ends when the child does. */
int hub_spawn(hub *h, const char *const *argv);
/* One HTTP/1.1 exchange on a connection of its own. The request is copied. */
int hub_fetch(hub *h, const hub_request *request);

void hub_write(hub *h, int handle, const char *bytes, size_t len);
/* From now on, `source` is not read while much that was written to `sink` waits to be sent. */
void hub_pace(hub *h, int source, int sink);
/* Ends the writing half once what was written has gone. */
void hub_shutdown(hub *h, int handle);
void hub_kill(hub *h, int handle, int signal);
/* Ends a connection with a TCP reset. */
void hub_reset(hub *h, int handle);

/* Releases a handle and forgets its pending events. For a child this blocks while it is stopped:
 * end of input, then SIGTERM, then SIGKILL to its group. */
void hub_close(hub *h, int handle);
/* Closes every handle but `spared`. */
void hub_close_others(hub *h, int spared);

#endif
