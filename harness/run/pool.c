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
  cJSON **answer; /* NULL when idle */
  double deadline;
  int64_t allowed_ms;
  bool killed;
  int *groups;
  size_t group_count;
} worker;

struct pool {
  hub *hub;
  const char *program;
  worker *workers;
  int size;
};

pool *pool_new(hub *h, const char *program, int size) {
  pool *p = mem_alloc(sizeof *p);
  *p = (pool){h, program, mem_alloc((size_t)size * sizeof(worker)), size};
  return p;
}

static worker *find_idle(const pool *p) {
  for (worker *w = p->workers; w < p->workers + p->size; w++) {
    if (!w->answer)
      return w;
  }
  return NULL;
}

bool pool_has_room(const pool *p) {
  return find_idle(p) != NULL;
}

bool pool_is_idle(const pool *p) {
  for (const worker *w = p->workers; w < p->workers + p->size; w++) {
    if (w->answer)
      return false;
  }
  return true;
}

static cJSON *finish_job(worker *w, cJSON *answer) {
  *w->answer = answer;
  w->answer = NULL;
  return answer;
}

int pool_submit(pool *p, const cJSON *job, cJSON **answer) {
  int number = (int)(find_idle(p) - p->workers);
  pool_submit_to(p, number, job, answer);
  return number;
}

void pool_submit_to(pool *p, int number, const cJSON *job, cJSON **answer) {
  worker *w = &p->workers[number];
  w->answer = answer;
  w->allowed_ms = json_integer(job, "deadline_ms");
  w->deadline = hub_now_ms() + (double)w->allowed_ms;
  if (!w->handle)
    w->handle = hub_spawn(p->hub, (const char *[]){p->program, "internal", "worker", NULL});
  if (w->handle < 0) {
    json_set_format(finish_job(w, cJSON_CreateObject()), "error", "cannot start a worker: %s",
                    hub_strerror(w->handle));
    w->handle = 0;
    return;
  }
  buf line = {0};
  json_print(&line, job);
  buf_putc(&line, '\n');
  hub_write(p->hub, w->handle, line.data, line.len);
  buf_free(&line);
}

static void track_group(pool *p, worker *w, int group, bool started) {
  hub_guard_group(p->hub, group, started);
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
    else if (json_get(message, "answer") && w->answer && !w->killed)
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
    hub_guard_group(p->hub, w->groups[i], false);
}

static void bury(pool *p, worker *w, int status) {
  end_orphans(p, w);
  cJSON *answer = w->answer ? finish_job(w, cJSON_CreateObject()) : NULL;
  if (answer && w->killed)
    json_set_format(answer, "error",
                    "the script was stopped at its deadline of %g s: it loops, or it needs a "
                    "longer --timeout",
                    (double)w->allowed_ms / 1000);
  else if (answer)
    json_set_format(answer, "error", "the worker that ran the script ended with %s %d",
                    status < 0 ? "signal" : "status", abs(status));
  hub_close(p->hub, w->handle);
  line_reader_free(&w->lines);
  free(w->groups);
  *w = (worker){0};
}

void pool_handle(pool *p, const hub_event *event) {
  for (worker *w = p->workers; w < p->workers + p->size; w++) {
    if (!w->handle || w->handle != event->handle)
      continue;
    if (event->type == HUB_DATA)
      read_lines(p, w, &event->data);
    else if (event->type == HUB_STDERR)
      fwrite(event->data.data, 1, event->data.len, stderr);
    else if (event->type == HUB_EXIT)
      bury(p, w, event->number);
  }
}

static void kill_worker(pool *p, worker *w) {
  w->killed = true;
  hub_kill(p->hub, w->handle, SIGKILL);
}

double pool_enforce_deadlines(pool *p) {
  double soonest = -1;
  for (worker *w = p->workers; w < p->workers + p->size; w++) {
    double left = w->deadline - hub_now_ms();
    if (!w->answer || w->killed)
      continue;
    if (left <= 0)
      kill_worker(p, w);
    else if (soonest < 0 || left < soonest)
      soonest = left;
  }
  return soonest;
}

void pool_free(pool *p, bool at_once) {
  double deadline = hub_now_ms() + (at_once ? 0 : LEAVE_MS);
  for (worker *w = p->workers; w < p->workers + p->size; w++) {
    w->answer = NULL;
    hub_shutdown(p->hub, w->handle);
  }
  for (worker *w = p->workers; w < p->workers + p->size; w++) {
    while (w->handle) {
      double left = deadline - hub_now_ms();
      if (left <= 0)
        kill_worker(p, w);
      const hub_event *event = hub_next(p->hub, left > 0 ? left : -1);
      if (event)
        pool_handle(p, event);
    }
  }
  free(p->workers);
  free(p);
}
