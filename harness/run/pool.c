#include "harness/run/pool.h"

#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "harness/base/mem.h"
#include "harness/io/lines.h"

enum { ORPHAN_GRACE_MS = 300, ORPHAN_POLL_MS = 10, LEAVE_MS = 5000 };

typedef struct {
  int handle; /* 0 when no process runs */
  line_reader lines;
  cJSON **reply; /* NULL when idle */
  double deadline;
  int64_t allowed_ms;
  bool killed;
  int64_t restart; /* the replica that it has asked for */
  bool awaits_restart;
  int *groups;
  size_t group_count;
} worker;

struct pool {
  event_loop *loop;
  const char *program;
  worker *workers;
  int size, spares; /* the first counts the second */
};

pool *pool_new(event_loop *loop, const char *program, int size, int spares) {
  pool *p = mem_alloc(sizeof *p);
  size += spares;
  *p = (pool){loop, program, mem_alloc((size_t)size * sizeof(worker)), size, spares};
  return p;
}

static worker *find_idle(const pool *p) {
  for (worker *w = p->workers; w < p->workers + p->size; w++) {
    if (!w->reply)
      return w;
  }
  return NULL;
}

static double until_long(const worker *w) {
  return w->deadline - (double)w->allowed_ms + POOL_LONG_JOB_MS - loop_now_ms();
}

bool pool_has_room(const pool *p) {
  int working = 0;
  for (const worker *w = p->workers; w < p->workers + p->size; w++)
    working += w->reply && until_long(w) > 0;
  return find_idle(p) != NULL && working < p->size - p->spares;
}

bool pool_is_idle(const pool *p) {
  for (const worker *w = p->workers; w < p->workers + p->size; w++) {
    if (w->reply)
      return false;
  }
  return true;
}

static cJSON *finish_job(worker *w, cJSON *reply) {
  *w->reply = reply;
  w->reply = NULL;
  return reply;
}

/* Takes over `message`. */
static void send_line(pool *p, const worker *w, cJSON *message) {
  buf line = {0};
  json_print(&line, message);
  cJSON_Delete(message);
  buf_putc(&line, '\n');
  loop_write(p->loop, w->handle, line.data, line.len);
  buf_free(&line);
}

int pool_submit(pool *p, int number, const job *j, cJSON **reply) {
  worker *w = number == POOL_ANY ? find_idle(p) : &p->workers[number];
  w->reply = reply;
  w->allowed_ms = j->deadline_ms;
  w->deadline = loop_now_ms() + (double)w->allowed_ms;
  if (!w->handle)
    w->handle = loop_spawn(p->loop, (const char *[]){p->program, "internal", "worker", NULL});
  if (w->handle < 0) {
    json_set_format(finish_job(w, cJSON_CreateObject()), "error", "cannot start a worker: %s",
                    loop_strerror(w->handle));
    w->handle = 0;
  } else {
    send_line(p, w, job_write(j));
  }
  return (int)(w - p->workers);
}

int64_t pool_take_restart(pool *p, int *number) {
  for (worker *w = p->workers; w < p->workers + p->size; w++) {
    if (w->restart && !w->awaits_restart) {
      w->awaits_restart = true;
      *number = (int)(w - p->workers);
      return w->restart;
    }
  }
  return 0;
}

void pool_end_restart(pool *p, int number, const char *problem) {
  worker *w = &p->workers[number];
  w->restart = 0;
  w->awaits_restart = false;
  w->deadline = loop_now_ms() + (double)w->allowed_ms;
  cJSON *message = cJSON_CreateObject();
  json_set_format(message, "problem", "%s", problem);
  send_line(p, w, message);
}

static void track_group(pool *p, worker *w, int group, bool started) {
  loop_guard_group(p->loop, group, started);
  if (started) {
    w->groups = mem_resize(w->groups, (w->group_count + 1) * sizeof *w->groups);
    w->groups[w->group_count++] = group;
    return;
  }
  for (size_t i = 0; i < w->group_count; i++) {
    if (w->groups[i] == group)
      w->groups[i] = w->groups[--w->group_count];
  }
}

static void read_lines(pool *p, worker *w, const buf *data) {
  line_reader_feed(&w->lines, data->data, data->len);
  const char *line = NULL;
  size_t len = 0;
  while (line_reader_next(&w->lines, &line, &len)) {
    cJSON *message = json_parse(line, len, NULL);
    if (json_integer(message, "group") > 1)
      track_group(p, w, (int)json_integer(message, "group"), json_flag(message, "started"));
    else if (json_flag(message, "renewed"))
      w->deadline = loop_now_ms() + (double)w->allowed_ms;
    else if (json_get(message, "restart"))
      w->restart = json_integer(message, "restart");
    else if (json_get(message, "answer") && w->reply && !w->killed)
      finish_job(w, cJSON_DetachItemFromObjectCaseSensitive(message, "answer"));
    cJSON_Delete(message);
  }
}

static bool signal_groups(const worker *w, int signal) {
  bool any = false;
  for (size_t i = 0; i < w->group_count; i++)
    any |= kill(-w->groups[i], signal) == 0;
  return any;
}

/* Orphans are no longer anyone's children here, so their exit can only be polled for. */
static void end_orphans(pool *p, const worker *w) {
  signal_groups(w, SIGTERM);
  for (int waited = 0; waited < ORPHAN_GRACE_MS && signal_groups(w, 0); waited += ORPHAN_POLL_MS)
    poll(NULL, 0, ORPHAN_POLL_MS);
  signal_groups(w, SIGKILL);
  for (size_t i = 0; i < w->group_count; i++)
    loop_guard_group(p->loop, w->groups[i], false);
}

static void handle_exit(pool *p, worker *w, int status) {
  end_orphans(p, w);
  cJSON *reply = w->reply ? finish_job(w, cJSON_CreateObject()) : NULL;
  if (reply && w->killed)
    json_set_format(reply, "error",
                    "the script was stopped at its deadline of %g s: it loops, or it needs a "
                    "longer --timeout",
                    (double)w->allowed_ms / 1000);
  else if (reply)
    json_set_format(reply, "error", "the worker that ran the script ended with %s %d",
                    status < 0 ? "signal" : "status", abs(status));
  loop_close(p->loop, w->handle);
  line_reader_free(&w->lines);
  free(w->groups);
  *w = (worker){0};
}

void pool_handle(pool *p, const loop_event *event) {
  for (worker *w = p->workers; w < p->workers + p->size; w++) {
    if (!w->handle || w->handle != event->handle)
      continue;
    if (event->type == LOOP_DATA)
      read_lines(p, w, &event->data);
    else if (event->type == LOOP_STDERR)
      fwrite(event->data.data, 1, event->data.len, stderr);
    else if (event->type == LOOP_EXIT)
      handle_exit(p, w, event->number);
  }
}

static void kill_worker(pool *p, worker *w) {
  w->killed = true;
  loop_kill(p->loop, w->handle, SIGKILL);
}

double pool_enforce_deadlines(pool *p) {
  double soonest = -1;
  for (worker *w = p->workers; w < p->workers + p->size; w++) {
    double left = w->deadline - loop_now_ms();
    if (!w->reply || w->killed || w->restart)
      continue;
    double until_spare = until_long(w);
    double next = until_spare > 0 && until_spare < left ? until_spare : left;
    if (left <= 0)
      kill_worker(p, w);
    else if (soonest < 0 || next < soonest)
      soonest = next;
  }
  return soonest;
}

void pool_free(pool *p, bool at_once) {
  double deadline = loop_now_ms() + (at_once ? 0 : LEAVE_MS);
  for (worker *w = p->workers; w < p->workers + p->size; w++) {
    w->reply = NULL;
    loop_shutdown(p->loop, w->handle);
  }
  for (worker *w = p->workers; w < p->workers + p->size; w++) {
    while (w->handle) {
      double left = deadline - loop_now_ms();
      if (left <= 0)
        kill_worker(p, w);
      const loop_event *event = loop_next(p->loop, left > 0 ? left : -1);
      if (event)
        pool_handle(p, event);
    }
  }
  free(p->workers);
  free(p);
}
