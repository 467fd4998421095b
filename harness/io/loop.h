/* All I/O of a process: sockets, children and HTTP transfers on one libuv loop.
 *
 * Things are named by numbers, and what happens to them is pulled with loop_next. Nothing calls
 * back, so a script may raise an error at any point, and a handle can outlive the Lua state that
 * opened it. The loop owns every handle until loop_close. Numbers are never reused, and an
 * operation on a closed handle does nothing.
 *
 * Functions that open something return its number, or a negative code for loop_strerror. */
#ifndef MCPSPAR_LOOP_H
#define MCPSPAR_LOOP_H

#include <stdbool.h>
#include <stdint.h>

#include "harness/base/buf.h"

typedef struct event_loop event_loop;

typedef enum {
  LOOP_ACCEPT, /* `number` is the new connection */
  LOOP_SENT,   /* `data` is the request head that a transfer wrote */
  LOOP_HEAD,   /* `data` is a transfer's final response head */
  LOOP_DATA,
  LOOP_STDERR,
  LOOP_END,    /* no more data; see `how`, and `data` for the system's words */
  LOOP_EXIT,   /* after all of a child's output; `number` is its status, or minus its signal */
  LOOP_SIGNAL, /* `number` is the signal */
} loop_event_type;

typedef struct {
  loop_event_type type;
  int handle;
  int number;
  /* "clean", "cut", "reset", "refused" or "failed"; "overlong" for a head, "undecodable" for a body
   * that was to be decoded, and "tls" for a request that only connects */
  const char *how;
  buf data;
} loop_event;

typedef struct {
  const char *url;
  const char *method;         /* NULL to connect and do no more */
  const char *const *headers; /* NULL-ended, in libcurl's notation */
  const char *body;           /* NULL for none */
  size_t body_len;
  bool decode;    /* undo the response's Content-Encoding, without asking for one */
  int connection; /* from loop_keep_connection, or 0 for one of its own */
} loop_request;

/* Told of each process group as it starts and ends. */
typedef void loop_group_observer(void *context, int group, bool started);

event_loop *loop_new(void);
/* Stops every child first. */
void loop_free(event_loop *loop);
const char *loop_strerror(int code);
double loop_now_ms(void);

/* The next event, lent until the next call, or NULL once `timeout_ms` has passed with no I/O left
 * to read. A negative timeout waits without limit. */
const loop_event *loop_next(event_loop *loop, double timeout_ms);

/* Turns SIGINT, SIGTERM and SIGHUP into events, for one loop at a time. A process that is still
 * there some seconds after one is ended, with status 3. */
void loop_catch_signals(event_loop *loop);
/* The latest of those, or 0. Its event may have gone to a reader that has no use for it. */
int loop_caught_signal(void);

/* Has a process group ended if this process dies first, even of SIGKILL; or no longer. That is done
 * for each child's group, unless there is an observer, whose job it then is. */
void loop_guard_group(event_loop *loop, int group, bool guarded);
void loop_observe_groups(event_loop *loop, loop_group_observer *observer, void *context);

/* Binds 127.0.0.1; a `*port` of 0 is replaced by the one chosen. Without `accepting`, the port is
 * held and every connection to it is refused. */
int loop_listen(event_loop *loop, int *port, bool accepting);
/* A port for another program to bind, or 0. One that the system had chosen could meanwhile be given
 * to a third, which would then be judged; so this one is from below that range. */
int loop_free_port(event_loop *loop);
/* Bytes written before the connection stands are sent when it does. */
int loop_connect(event_loop *loop, const char *host, int port);
/* This process's standard input and output. Writing to it blocks, until a signal comes. */
int loop_stdio(event_loop *loop);
/* A child in its own process group, on pipes. The group ends when the child does. */
int loop_spawn(event_loop *loop, const char *const *argv);
/* A connection that stays open from one exchange to the next, and is made when one needs it. If the
 * server closes it in place of answering, that exchange ends as "dropped" and is not repeated. */
int loop_keep_connection(event_loop *loop);
/* One HTTP/1.1 exchange. The request is copied. */
int loop_fetch(event_loop *loop, const loop_request *request);

void loop_write(event_loop *loop, int handle, const char *bytes, size_t len);
/* From now on, `source` is not read while much that was written to `sink` waits to be sent. */
void loop_pace(event_loop *loop, int source, int sink);
/* Ends the writing half once what was written has gone. */
void loop_shutdown(event_loop *loop, int handle);
void loop_kill(event_loop *loop, int handle, int signal);
/* Ends a connection with a TCP reset. */
void loop_reset(event_loop *loop, int handle);

/* Releases a handle and forgets its pending events. For a child this blocks while it is stopped:
 * end of input, then SIGTERM, then SIGKILL to its group. */
void loop_close(event_loop *loop, int handle);
/* Closes every handle but `spared`. */
void loop_close_others(event_loop *loop, int spared);

#endif
