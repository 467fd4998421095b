/* Ends process groups that this process leaves behind when it is killed.
 *
 * The guard is a shell in a session of its own. Each line that it reads lists the groups, and the
 * end of its input says that this process has gone. A shell takes a tenth of the memory that
 * another copy of this program would. */
#include <stdlib.h>
#include <unistd.h>

#include "harness/base/file.h"
#include "harness/base/mem.h"
#include "harness/io/loop_internal.h"

static const char program[] = "while read -r line; do groups=$line; done\n"
                              "test \"$groups\" || exit\n"
                              "kill -s TERM -- $groups; sleep 1; kill -s KILL -- $groups";

typedef struct guard {
  uv_process_t process;
  bool running;
  int input;
  int *groups;
  size_t count;
} guard;

static void on_guard_exit(uv_process_t *process, int64_t status, int signal) {
  (void)status;
  (void)signal;
  ((guard *)process)->running = false;
}

/* If it cannot be started, the run goes on unguarded. */
static guard *guard_new(event_loop *loop) {
  guard *g = mem_alloc(sizeof *g);
  uv_file ends[2] = {-1, -1};
  uv_pipe(ends, 0, 0);
  uv_process_options_t options = {
      .exit_cb = on_guard_exit,
      .file = "/bin/sh",
      .args = (char *[]){"sh", "-c", (char *)program, "mcpspar-guard", NULL},
      .flags = UV_PROCESS_DETACHED,
      .stdio_count = 1,
      .stdio = &(uv_stdio_container_t){.flags = UV_INHERIT_FD, .data.fd = ends[0]}};
  g->running = uv_spawn(&loop->uv, &g->process, &options) == 0;
  g->input = ends[1];
  close(ends[0]);
  return g;
}

void loop_guard_group(event_loop *loop, int group, bool guarded) {
  guard *g = loop->guard ? loop->guard : (loop->guard = guard_new(loop));
  for (size_t i = 0; i < g->count; i++) {
    if (g->groups[i] == group)
      g->groups[i] = g->groups[--g->count];
  }
  if (guarded) {
    g->groups = mem_resize(g->groups, (g->count + 1) * sizeof *g->groups);
    g->groups[g->count++] = group;
  }
  buf line = {0};
  for (size_t i = 0; i < g->count; i++)
    buf_printf(&line, " -%d", g->groups[i]);
  buf_putc(&line, '\n');
  file_write_all(g->input, line.data, line.len);
  buf_free(&line);
}

static void on_guard_closed(uv_handle_t *process) {
  free(process);
}

void guard_free(guard *g) {
  if (!g)
    return;
  close(g->input);
  while (g->running)
    uv_run(g->process.loop, UV_RUN_ONCE);
  free(g->groups);
  uv_close((uv_handle_t *)&g->process, on_guard_closed);
}
