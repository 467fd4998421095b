/* What the loop's kinds of handle share. Not for use outside io/. */
#ifndef MCPSPAR_LOOP_INTERNAL_H
#define MCPSPAR_LOOP_INTERNAL_H

#include <uv.h>

#include "harness/io/loop.h"

typedef struct handle handle;

/* Only `close` is required. It closes the libuv handles, through handle_close_part. */
typedef struct {
  void (*write)(handle *self, const char *bytes, size_t len);
  void (*shutdown)(handle *self);
  void (*kill)(handle *self, int signal);
  void (*reset)(handle *self);
  void (*pause)(handle *self, bool paused);
  size_t (*unsent)(handle *self);
  void (*close)(handle *self);
} handle_kind;

/* The first member of every kind's struct. It is freed when the last reference goes: the loop holds
 * one, and so does each libuv handle in it. */
struct handle {
  const handle_kind *kind;
  event_loop *loop;
  handle *next;
  int id;
  int references;
  bool closed;
  bool paused;
  int sink; /* see loop_pace */
};

typedef struct queued_event {
  loop_event event;
  struct queued_event *next;
} queued_event;

enum { LOOP_READ_SIZE = 65536 };

struct event_loop {
  uv_loop_t uv;
  uv_timer_t timer;
  bool timer_fired;
  uv_async_t signalled;
  handle *handles;
  int last_id;
  queued_event *first, *last, *lent;
  size_t queued_bytes;
  loop_group_observer *group_observer;
  void *group_context;
  int killed_in_a_row; /* children that would not leave */
  struct guard *guard;
  struct fetcher *fetcher;
  char read_space[LOOP_READ_SIZE];
};

loop_event *loop_enqueue(event_loop *loop, loop_event_type type);

void *handle_new(event_loop *loop, const handle_kind *kind, size_t size);
/* Makes an initialised libuv handle a part of `self`. */
void handle_add_part(handle *self, void *part);
void handle_close_part(void *part);
loop_event *handle_emit(handle *self, loop_event_type type, const char *bytes, size_t len);
/* Emits LOOP_DATA, as part of the latest event if it can. */
void handle_emit_more(handle *self, const char *bytes, size_t len);
/* Whether too much of what it has read is still waiting. */
bool handle_must_wait(const handle *source);
void handle_emit_end(handle *self, const char *how, const char *detail);
/* Returns the handle's number, or closes it and returns `status` if that is a failure. */
int handle_opened(handle *self, int status);

/* Runs the loop until `done` holds or the time is up, and says whether it holds. */
bool loop_run_until(event_loop *loop, bool (*done)(void *), void *context, double timeout_ms);

/* Starts reading, or with a NULL `on_read` stops. Does nothing once the stream has ended. */
int stream_read(void *stream, uv_read_cb on_read);
/* A read callback that emits LOOP_DATA and LOOP_END. */
void stream_on_read(uv_stream_t *stream, ssize_t len, const uv_buf_t *space);
void stream_write(void *stream, const char *bytes, size_t len);
/* Closes the stream once what was written has gone. */
void stream_close_when_sent(void *stream);

void fetcher_free(struct fetcher *f);
void guard_free(struct guard *g);

void signals_release(const event_loop *loop);

#endif
