/* The hub's loop, its table of handles and its queue of events. */
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "harness/base/mem.h"
#include "harness/io/hub_internal.h"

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

hub *hub_new(void) {
  fill_standard_streams();
  hub *h = mem_alloc(sizeof *h);
  uv_loop_init(&h->loop);
  uv_timer_init(&h->loop, &h->timer);
  h->timer.data = h;
  return h;
}

static void free_event(queued_event *queued) {
  if (queued)
    buf_free(&queued->event.data);
  free(queued);
}

static queued_event *dequeue(hub *h) {
  queued_event *queued = h->first;
  h->first = queued->next;
  h->queued_bytes -= queued->event.data.len;
  return queued;
}

static void close_remaining(uv_handle_t *part, void *context) {
  hub *h = context;
  if (part->data != h)
    handle_close_part(part);
  else if (!uv_is_closing(part))
    uv_close(part, NULL);
}

void hub_free(hub *h) {
  hub_close_others(h, 0);
  guard_free(h->guard);
  fetcher_free(h->fetcher);
  signals_release(h);
  uv_walk(&h->loop, close_remaining, h);
  uv_run(&h->loop, UV_RUN_DEFAULT);
  uv_loop_close(&h->loop);
  while (h->first)
    free_event(dequeue(h));
  free_event(h->lent);
  free(h);
}

const char *hub_strerror(int code) {
  return uv_strerror(code);
}

double hub_now_ms(void) {
  return (double)uv_hrtime() / 1e6;
}

hub_event *hub_enqueue(hub *h, hub_event_type type) {
  queued_event *queued = mem_alloc(sizeof *queued);
  queued->event.type = type;
  *(h->first ? &h->last->next : &h->first) = queued;
  h->last = queued;
  return &queued->event;
}

hub_event *handle_emit(handle *self, hub_event_type type, const char *bytes, size_t len) {
  hub_event *event = hub_enqueue(self->hub, type);
  event->handle = self->id;
  buf_add(&event->data, bytes, len);
  self->hub->queued_bytes += len;
  return event;
}

void handle_emit_more(handle *self, const char *bytes, size_t len) {
  hub *h = self->hub;
  bool continues = h->first && h->last->event.handle == self->id &&
                   h->last->event.type == HUB_DATA &&
                   h->last->event.data.len + len <= HUB_READ_SIZE;
  hub_event *event = continues ? &h->last->event : handle_emit(self, HUB_DATA, "", 0);
  buf_add(&event->data, bytes, len);
  h->queued_bytes += len;
}

void handle_emit_end(handle *self, const char *how, const char *detail) {
  handle_emit(self, HUB_END, detail, strlen(detail))->how = how;
}

static handle *find(const hub *h, int id) {
  handle *found = h->handles;
  while (found && found->id != id)
    found = found->next;
  return found;
}

static void on_timer(uv_timer_t *timer) {
  hub *h = timer->data;
  h->timer_fired = true;
  /* Otherwise a timer that is due on entry is followed by a poll without a limit. */
  uv_stop(&h->loop);
}

bool handle_must_wait(const handle *source) {
  handle *sink = source->sink ? find(source->hub, source->sink) : NULL;
  return source->hub->queued_bytes > MOST_WAITING ||
         (sink && sink->kind->unsent && sink->kind->unsent(sink) > MOST_WAITING);
}

static void regulate(hub *h) {
  for (handle *self = h->handles; self; self = self->next) {
    if (self->kind->pause && self->paused != handle_must_wait(self)) {
      self->paused = !self->paused;
      self->kind->pause(self, self->paused);
    }
  }
}

static void turn(hub *h, uv_run_mode mode) {
  const queued_event *before = h->first;
  regulate(h);
  /* A transfer that goes on hands over at once what it had held back. */
  uv_run(&h->loop, h->first == before ? mode : UV_RUN_NOWAIT);
}

bool hub_run_until(hub *h, bool (*done)(void *), void *context, double timeout_ms) {
  if (done(context))
    return true;
  h->timer_fired = false;
  uv_update_time(&h->loop);
  uv_timer_start(&h->timer, on_timer, timeout_ms < 0 ? UINT32_MAX : (uint64_t)(timeout_ms + 0.999),
                 0);
  while (!done(context) && !h->timer_fired)
    turn(h, UV_RUN_ONCE);
  uv_timer_stop(&h->timer);
  /* A reply that came while this process was not running is not late. */
  if (!done(context))
    turn(h, UV_RUN_NOWAIT);
  return done(context);
}

static bool has_event(void *context) {
  hub *h = context;
  while (h->first && h->first->event.handle && !find(h, h->first->event.handle))
    free_event(dequeue(h));
  return h->first != NULL;
}

const hub_event *hub_next(hub *h, double timeout_ms) {
  free_event(h->lent);
  h->lent = NULL;
  if (!hub_run_until(h, has_event, h, timeout_ms))
    return NULL;
  h->lent = dequeue(h);
  return &h->lent->event;
}

void hub_observe_groups(hub *h, hub_group_observer *observer, void *context) {
  h->group_observer = observer;
  h->group_context = context;
}

void *handle_new(hub *h, const handle_kind *kind, size_t size) {
  handle *self = mem_alloc(size);
  *self = (handle){.kind = kind, .hub = h, .next = h->handles, .id = ++h->last_id, .references = 1};
  h->handles = self;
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
  hub_close(self->hub, self->id);
  return status;
}

void hub_write(hub *h, int id, const char *bytes, size_t len) {
  handle *self = find(h, id);
  if (self && self->kind->write && len)
    self->kind->write(self, bytes, len);
}

void hub_pace(hub *h, int source, int sink) {
  handle *self = find(h, source);
  if (self)
    self->sink = sink;
}

void hub_shutdown(hub *h, int id) {
  handle *self = find(h, id);
  if (self && self->kind->shutdown)
    self->kind->shutdown(self);
}

void hub_kill(hub *h, int id, int signal) {
  handle *self = find(h, id);
  if (self && self->kind->kill)
    self->kind->kill(self, signal);
}

void hub_reset(hub *h, int id) {
  handle *self = find(h, id);
  if (self && self->kind->reset)
    self->kind->reset(self);
  hub_close(h, id);
}

void hub_close(hub *h, int id) {
  handle **link = &h->handles;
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

void hub_close_others(hub *h, int spared) {
  for (;;) {
    handle *next = h->handles && h->handles->id == spared ? h->handles->next : h->handles;
    if (!next)
      return;
    hub_close(h, next->id);
  }
}
