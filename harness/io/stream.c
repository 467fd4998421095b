/* Reading and writing any libuv stream. */
#include <stdlib.h>
#include <string.h>

#include "harness/base/mem.h"
#include "harness/io/loop_internal.h"

static void lend_space(uv_handle_t *part, size_t wanted, uv_buf_t *space) {
  (void)wanted;
  *space = uv_buf_init(((handle *)part->data)->loop->read_space, LOOP_READ_SIZE);
}

int stream_read(void *stream, uv_read_cb on_read) {
  if (uv_is_closing(stream) || !uv_is_readable(stream))
    return 0;
  return on_read ? uv_read_start(stream, lend_space, on_read) : uv_read_stop(stream);
}

void stream_on_read(uv_stream_t *stream, ssize_t len, const uv_buf_t *space) {
  handle *self = stream->data;
  if (len < 0)
    uv_read_stop(stream);
  if (self->closed)
    return;
  if (len > 0)
    handle_emit(self, LOOP_DATA, space->base, (size_t)len);
  else if (len == UV_EOF)
    handle_emit_end(self, "clean", "");
  else if (len < 0)
    handle_emit_end(self, len == UV_ECONNRESET ? "reset" : "failed", uv_strerror((int)len));
}

/* A failed write is not reported: the peer is gone, which the reading side will say. */
static void on_written(uv_write_t *request, int status) {
  (void)status;
  free(request);
}

void stream_write(void *stream, const char *bytes, size_t len) {
  if (uv_is_closing(stream))
    return;
  uv_write_t *request = mem_alloc(sizeof *request + len);
  uv_buf_t copy = {.base = memcpy(request + 1, bytes, len), .len = len};
  if (uv_write(request, stream, &copy, 1, on_written) != 0)
    free(request);
}

static void on_sent(uv_shutdown_t *request, int status) {
  (void)status;
  handle_close_part(request->handle);
  free(request);
}

void stream_close_when_sent(void *stream) {
  uv_shutdown_t *request = mem_alloc(sizeof *request);
  if (uv_is_closing(stream) || !uv_stream_get_write_queue_size(stream) ||
      uv_shutdown(request, stream, on_sent) != 0) {
    handle_close_part(stream);
    free(request);
  }
}
