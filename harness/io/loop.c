/* The libuv loop, its table of handles and its queue of events. */
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "harness/base/mem.h"
#include "harness/io/loop_internal.h"

/* How much may wait, in the queue or to be sent, before reading stops. */
enum { MOST_WAITING = 4 << 20 };

/* libuv aborts if a descriptor of its own gets the number of a closed standard stream. What takes
 * the place cannot be written to, so that lost output is still an error. */
static void fill_standard_streams(void) {
  for (int fd = STDIN_FILENO; fd <= STDERR_FILENO; fd++) {
    if (fcntl(fd, F_GETFD) < 0)
      open("/dev/null", O_RDONLY);
  }
}

event_loop *loop_new(void) {
  fill_standard_streams();
  event_loop *loop = mem_alloc(sizeof *loop);
  uv_loop_init(&loop->uv);
  uv_timer_init(&loop->uv, &loop->timer);
  loop->timer.data = loop;
  return loop;
}

static void free_event(queued_event *queued) {
  if (queued)
    buf_free(&queued->event.data);
  free(queued);
}

static queued_event *dequeue(event_loop *loop) {
  queued_event *queued = loop->first;
  loop->first = queued->next;
  loop->queued_bytes -= queued->event.data.len;
  return queued;
}

static void close_remaining(uv_handle_t *part, void *context) {
  event_loop *loop = context;
  if (part->data != loop)
    handle_close_part(part);
  else if (!uv_is_closing(part))
    uv_close(part, NULL);
}

void loop_free(event_loop *loop) {
  loop_close_others(loop, 0);
  guard_free(loop->guard);
  fetcher_free(loop->fetcher);
  signals_release(loop);
  uv_walk(&loop->uv, close_remaining, loop);
  uv_run(&loop->uv, UV_RUN_DEFAULT);
  uv_loop_close(&loop->uv);
  while (loop->first)
    free_event(dequeue(loop));
  free_event(loop->lent);
  free(loop);
}

const char *loop_strerror(int code) {
  return uv_strerror(code);
}

double loop_now_ms(void) {
  return (double)uv_hrtime() / 1e6;
}

loop_event *loop_enqueue(event_loop *loop, loop_event_type type) {
  queued_event *queued = mem_alloc(sizeof *queued);
  queued->event.type = type;
  *(loop->first ? &loop->last->next : &loop->first) = queued;
  loop->last = queued;
  return &queued->event;
}

loop_event *handle_emit(handle *self, loop_event_type type, const char *bytes, size_t len) {
  loop_event *event = loop_enqueue(self->loop, type);
  event->handle = self->id;
  buf_add(&event->data, bytes, len);
  self->loop->queued_bytes += len;
  return event;
}

void handle_emit_more(handle *self, const char *bytes, size_t len) {
  event_loop *loop = self->loop;
  bool continues = loop->first && loop->last->event.handle == self->id &&
                   loop->last->event.type == LOOP_DATA &&
                   loop->last->event.data.len + len <= LOOP_READ_SIZE;
  loop_event *event = continues ? &loop->last->event : handle_emit(self, LOOP_DATA, "", 0);
  buf_add(&event->data, bytes, len);
  loop->queued_bytes += len;
}

void handle_emit_end(handle *self, const char *how, const char *detail) {
  handle_emit(self, LOOP_END, detail, strlen(detail))->how = how;
}

static handle *find(const event_loop *loop, int id) {
  handle *found = loop->handles;
  while (found && found->id != id)
    found = found->next;
  return found;
}

static void on_timer(uv_timer_t *timer) {
  event_loop *loop = timer->data;
  loop->timer_fired = true;
  /* Otherwise a timer that is due on entry is followed by a poll without a limit. */
  uv_stop(&loop->uv);
}

bool handle_must_wait(const handle *source) {
  handle *sink = source->sink ? find(source->loop, source->sink) : NULL;
  return source->loop->queued_bytes > MOST_WAITING ||
         (sink && sink->kind->unsent && sink->kind->unsent(sink) > MOST_WAITING);
}

static void regulate(event_loop *loop) {
  for (handle *self = loop->handles; self; self = self->next) {
    if (self->kind->pause && self->paused != handle_must_wait(self)) {
      self->paused = !self->paused;
      self->kind->pause(self, self->paused);
    }
  }
}

static void turn(event_loop *loop, uv_run_mode mode) {
  const queued_event *before = loop->first;
  regulate(loop);
  /* A transfer that goes on hands over at once what it had held back. */
  uv_run(&loop->uv, loop->first == before ? mode : UV_RUN_NOWAIT);
}

bool loop_run_until(event_loop *loop, bool (*done)(void *), void *context, double timeout_ms) {
  if (done(context))
    return true;
  loop->timer_fired = false;
  uv_update_time(&loop->uv);
  uv_timer_start(&loop->timer, on_timer,
                 timeout_ms < 0 ? UINT32_MAX : (uint64_t)(timeout_ms + 0.999), 0);
  while (!done(context) && !loop->timer_fired)
    turn(loop, UV_RUN_ONCE);
  uv_timer_stop(&loop->timer);
  /* A reply that came while this process was not running is not late. */
  if (!done(context))
    turn(loop, UV_RUN_NOWAIT);
  return done(context);
}

static bool has_event(void *context) {
  event_loop *loop = context;
  while (loop->first && loop->first->event.handle && !find(loop, loop->first->event.handle))
    free_event(dequeue(loop));
  return loop->first != NULL;
}

const loop_event *loop_next(event_loop *loop, double timeout_ms) {
  free_event(loop->lent);
  loop->lent = NULL;
  if (!loop_run_until(loop, has_event, loop, timeout_ms))
    return NULL;
  loop->lent = dequeue(loop);
  return &loop->lent->event;
}

void loop_observe_groups(event_loop *loop, loop_group_observer *observer, void *context) {
  loop->group_observer = observer;
  loop->group_context = context;
}

void *handle_new(event_loop *loop, const handle_kind *kind, size_t size) {
  handle *self = mem_alloc(size);
  *self = (handle){
      .kind = kind, .loop = loop, .next = loop->handles, .id = ++loop->last_id, .references = 1};
  loop->handles = self;
  return self;
}

static void release(handle *self) {
  if (--self->references == 0)
    free(self);
}

void handle_add_part(handle *self, void *part) {
  ((uv_handle_t *)part)->data = self;
  self->references++;
}

static void on_part_closed(uv_handle_t *part) {
  release(part->data);
}

void handle_close_part(void *part) {
  uv_handle_t *closing = part;
  if (closing->data && !uv_is_closing(closing))
    uv_close(closing, on_part_closed);
}

int handle_opened(handle *self, int status) {
  if (status >= 0)
    return self->id;
  loop_close(self->loop, self->id);
  return status;
}

void loop_write(event_loop *loop, int id, const char *bytes, size_t len) {
  handle *self = find(loop, id);
  if (self && self->kind->write && len)
    self->kind->write(self, bytes, len);
}

void loop_pace(event_loop *loop, int source, int sink) {
  handle *self = find(loop, source);
  if (self)
    self->sink = sink;
}

void loop_shutdown(event_loop *loop, int id) {
  handle *self = find(loop, id);
  if (self && self->kind->shutdown)
    self->kind->shutdown(self);
}

void loop_kill(event_loop *loop, int id, int signal) {
  handle *self = find(loop, id);
  if (self && self->kind->kill)
    self->kind->kill(self, signal);
}

void loop_reset(event_loop *loop, int id) {
  handle *self = find(loop, id);
  if (self && self->kind->reset)
    self->kind->reset(self);
  loop_close(loop, id);
}

void loop_close(event_loop *loop, int id) {
  handle **link = &loop->handles;
  while (*link && (*link)->id != id)
    link = &(*link)->next;
  handle *self = *link;
  if (!self)
    return;
  *link = self->next;
  self->closed = true;
  self->kind->close(self);
  release(self);
}

void loop_close_others(event_loop *loop, int spared) {
  for (;;) {
    handle *next =
        loop->handles && loop->handles->id == spared ? loop->handles->next : loop->handles;
    if (!next)
      return;
    loop_close(loop, next->id);
  }
}
