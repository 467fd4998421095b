/* The process's own standard input and output as a handle. */
#include <fcntl.h>
#include <limits.h>
#include <poll.h>
#include <unistd.h>

#include "harness/base/file.h"
#include "harness/io/loop_internal.h"

enum { PATIENCE_MS = 250 };

typedef struct {
  handle base;
  uv_pipe_t input;
  uv_idle_t file_input; /* a file cannot be polled, and is always ready */
  int input_flags;
  bool is_unread; /* output is dropped: its reader has gone, or stalls after a signal */
} own_streams;

/* Blocking, so that nothing is left unwritten at the exit and a slow reader slows the writer. It
 * is the poll that blocks, since a pipe that is ready takes PIPE_BUF bytes without waiting. */
static void own_write(handle *self, const char *bytes, size_t len) {
  own_streams *own = (own_streams *)self;
  for (size_t at = 0; at < len && !own->is_unread;) {
    size_t piece = len - at < PIPE_BUF ? len - at : PIPE_BUF;
    int ready = poll(&(struct pollfd){.fd = STDOUT_FILENO, .events = POLLOUT}, 1, PATIENCE_MS);
    if (ready > 0) {
      own->is_unread = !file_write_all(STDOUT_FILENO, bytes + at, piece);
      at += piece;
    } else {
      own->is_unread = ready == 0 && loop_caught_signal();
    }
  }
}

static void own_close(handle *self) {
  own_streams *own = (own_streams *)self;
  handle_close_part(&own->input);
  handle_close_part(&own->file_input);
  /* A terminal must not be left non-blocking for the shell. */
  fcntl(STDIN_FILENO, F_SETFL, own->input_flags);
}

static void read_file(uv_idle_t *idle) {
  handle *self = idle->data;
  ssize_t len = read(STDIN_FILENO, self->loop->read_space, LOOP_READ_SIZE);
  if (len > 0) {
    handle_emit(self, LOOP_DATA, self->loop->read_space, (size_t)len);
    return;
  }
  handle_close_part(idle);
  handle_emit_end(self, "clean", "");
}

static void own_pause(handle *self, bool paused) {
  own_streams *own = (own_streams *)self;
  if (own->input.data)
    stream_read(&own->input, paused ? NULL : stream_on_read);
  else if (paused)
    uv_idle_stop(&own->file_input);
  else if (!uv_is_closing((uv_handle_t *)&own->file_input))
    uv_idle_start(&own->file_input, read_file);
}

int loop_stdio(event_loop *loop) {
  static const handle_kind kind = {.write = own_write, .pause = own_pause, .close = own_close};
  own_streams *own = handle_new(loop, &kind, sizeof *own);
  own->input_flags = fcntl(STDIN_FILENO, F_GETFL);
  if (uv_guess_handle(STDIN_FILENO) == UV_FILE) {
    uv_idle_init(&loop->uv, &own->file_input);
    handle_add_part(&own->base, &own->file_input);
    return handle_opened(&own->base, uv_idle_start(&own->file_input, read_file));
  }
  uv_pipe_init(&loop->uv, &own->input, 0);
  handle_add_part(&own->base, &own->input);
  int status = uv_pipe_open(&own->input, STDIN_FILENO);
  if (status == 0)
    status = stream_read(&own->input, stream_on_read);
  return handle_opened(&own->base, status);
}
