/* Child processes, each the leader of its own group. */
#include <signal.h>
#include <unistd.h>

#include "harness/io/loop_internal.h"

/* How long a child gets to leave by itself at the end of its input, and then after SIGTERM. Once
 * a few in a row had to be killed it is a tenth of that, or a run would mostly wait for them. */
enum { EOF_GRACE_MS = 200, TERM_GRACE_MS = 1000, STUBBORN_IN_A_ROW = 2 };

typedef struct {
  handle base;
  uv_process_t process;
  uv_pipe_t pipes[3];
  bool running;
  bool group_alive;
  bool input_ended;
} child;

static void set_group_alive(child *c, bool alive) {
  event_loop *loop = c->base.loop;
  c->group_alive = alive;
  if (loop->group_observer)
    loop->group_observer(loop->group_context, c->process.pid, alive);
  else
    loop_guard_group(loop, c->process.pid, alive);
}

static void child_kill(handle *self, int signal) {
  child *c = (child *)self;
  if (c->group_alive)
    kill(-c->process.pid, signal);
}

static void end_group(child *c) {
  child_kill(&c->base, SIGKILL);
  if (c->group_alive)
    set_group_alive(c, false);
}

static void on_output(uv_stream_t *stream, ssize_t len, const uv_buf_t *space);

/* Reads what is there now, at most what a pipe can hold. */
static void read_available(uv_pipe_t *pipe) {
  uv_os_fd_t fd = -1;
  char bytes[LOOP_READ_SIZE];
  uv_buf_t space = uv_buf_init(bytes, sizeof bytes);
  for (int reads = 0; reads < 32 && uv_fileno((uv_handle_t *)pipe, &fd) == 0; reads++) {
    ssize_t len = read(fd, space.base, space.len);
    if (len <= 0)
      break;
    on_output((uv_stream_t *)pipe, len, &space);
  }
}

/* What a child wrote to standard error before a response comes before it, whichever pipe is
 * noticed first. */
static void on_output(uv_stream_t *stream, ssize_t len, const uv_buf_t *space) {
  child *c = stream->data;
  if (stream == (uv_stream_t *)&c->pipes[STDOUT_FILENO]) {
    read_available(&c->pipes[STDERR_FILENO]);
    stream_on_read(stream, len, space);
  } else if (len > 0 && !c->base.closed) {
    handle_emit(&c->base, LOOP_STDERR, space->base, (size_t)len);
  }
  if (len < 0)
    handle_close_part(stream);
}

/* The exit can be noticed before the last output, and something that left the group can hold the
 * pipe open. So read what is there, and call that the end. */
static void drain(uv_pipe_t *pipe) {
  read_available(pipe);
  if (!uv_is_closing((uv_handle_t *)pipe))
    on_output((uv_stream_t *)pipe, UV_EOF, &(uv_buf_t){0});
}

static void on_child_exit(uv_process_t *process, int64_t status, int signal) {
  child *c = process->data;
  c->running = false;
  if (c->base.closed)
    return;
  end_group(c);
  drain(&c->pipes[STDERR_FILENO]);
  drain(&c->pipes[STDOUT_FILENO]);
  handle_emit(&c->base, LOOP_EXIT, "", 0)->number = signal ? -signal : (int)status;
}

static void child_write(handle *self, const char *bytes, size_t len) {
  stream_write(&((child *)self)->pipes[STDIN_FILENO], bytes, len);
}

static void child_shutdown(handle *self) {
  child *c = (child *)self;
  if (!c->input_ended)
    stream_close_when_sent(&c->pipes[STDIN_FILENO]);
  c->input_ended = true;
}

static void child_pause(handle *self, bool paused) {
  for (int fd = STDOUT_FILENO; fd <= STDERR_FILENO; fd++)
    stream_read(&((child *)self)->pipes[fd], paused ? NULL : on_output);
}

static size_t child_unsent(handle *self) {
  return uv_stream_get_write_queue_size((uv_stream_t *)&((child *)self)->pipes[STDIN_FILENO]);
}

static bool has_exited(void *context) {
  return !((child *)context)->running;
}

/* A shell exits before the program that it started; the pipes tell when that has gone too, unless
 * they are held from outside the group. */
static bool group_has_left(void *context) {
  child *c = context;
  bool is_silent = uv_is_closing((uv_handle_t *)&c->pipes[STDOUT_FILENO]) &&
                   uv_is_closing((uv_handle_t *)&c->pipes[STDERR_FILENO]);
  return !c->running && (is_silent || kill(-c->process.pid, 0) != 0);
}

static void ask_to_leave(child *c) {
  event_loop *loop = c->base.loop;
  double share = loop->killed_in_a_row >= STUBBORN_IN_A_ROW ? 0.1 : 1;
  child_pause(&c->base, false);
  if (!loop_run_until(loop, group_has_left, c, EOF_GRACE_MS * share))
    child_kill(&c->base, SIGTERM);
  bool has_left = loop_run_until(loop, group_has_left, c, TERM_GRACE_MS * share);
  loop->killed_in_a_row = has_left ? 0 : loop->killed_in_a_row + 1;
}

static void child_close(handle *self) {
  child *c = (child *)self;
  child_shutdown(self);
  if (c->running)
    ask_to_leave(c);
  end_group(c);
  loop_run_until(self->loop, has_exited, c, TERM_GRACE_MS);
  for (int fd = 0; fd < 3; fd++)
    handle_close_part(&c->pipes[fd]);
  handle_close_part(&c->process);
}

/* libuv would make sockets, on which a child cannot open /dev/stdout. */
static int open_pipe(child *c, int fd, uv_stdio_container_t *theirs) {
  uv_file ends[2];
  int status = uv_pipe(ends, 0, 0);
  if (status != 0)
    return status;
  int ours = fd == STDIN_FILENO;
  *theirs = (uv_stdio_container_t){.flags = UV_INHERIT_FD, .data.fd = ends[!ours]};
  return uv_pipe_open(&c->pipes[fd], ends[ours]);
}

int loop_spawn(event_loop *loop, const char *const *argv) {
  static const handle_kind kind = {
      .write = child_write,
      .shutdown = child_shutdown,
      .kill = child_kill,
      .pause = child_pause,
      .unsent = child_unsent,
      .close = child_close,
  };
  child *c = handle_new(loop, &kind, sizeof *c);
  uv_stdio_container_t streams[3] = {0};
  int status = 0;
  for (int fd = 0; fd < 3; fd++) {
    uv_pipe_init(&loop->uv, &c->pipes[fd], 0);
    handle_add_part(&c->base, &c->pipes[fd]);
    status = status ? status : open_pipe(c, fd, &streams[fd]);
  }
  if (status == 0) {
    uv_process_options_t options = {.exit_cb = on_child_exit,
                                    .file = argv[0],
                                    .args = (char **)argv,
                                    .flags = UV_PROCESS_DETACHED,
                                    .stdio_count = 3,
                                    .stdio = streams};
    status = uv_spawn(&loop->uv, &c->process, &options);
    handle_add_part(&c->base, &c->process);
  }
  for (int fd = 0; fd < 3; fd++) {
    if (streams[fd].flags == UV_INHERIT_FD)
      close(streams[fd].data.fd);
  }
  if (status == 0) {
    c->running = true;
    set_group_alive(c, true);
    child_pause(&c->base, false);
  }
  return handle_opened(&c->base, status);
}
