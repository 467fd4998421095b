/* Listeners and TCP connections. */
#include <netdb.h>
#include <stdio.h>
#include <stdlib.h>

#include "harness/base/mem.h"
#include "harness/io/loop_internal.h"

typedef struct {
  handle base;
  uv_tcp_t tcp;
} socket_handle;

static uv_tcp_t *tcp_of(handle *self) {
  return &((socket_handle *)self)->tcp;
}

static void connection_write(handle *self, const char *bytes, size_t len) {
  stream_write(tcp_of(self), bytes, len);
}

static void on_shut_down(uv_shutdown_t *request, int status) {
  (void)status;
  free(request);
}

static void connection_shutdown(handle *self) {
  uv_shutdown_t *request = mem_alloc(sizeof *request);
  if (uv_shutdown(request, (uv_stream_t *)tcp_of(self), on_shut_down) != 0)
    free(request);
}

static void connection_reset(handle *self) {
  uv_os_fd_t fd = -1;
  struct linger at_once = {.l_onoff = 1, .l_linger = 0};
  if (uv_fileno((uv_handle_t *)tcp_of(self), &fd) == 0)
    setsockopt(fd, SOL_SOCKET, SO_LINGER, &at_once, sizeof at_once);
  handle_close_part(tcp_of(self));
}

static int start_reading(handle *self) {
  return stream_read(tcp_of(self), self->paused ? NULL : stream_on_read);
}

static void connection_pause(handle *self, bool paused) {
  stream_read(tcp_of(self), paused ? NULL : stream_on_read);
}

static size_t connection_unsent(handle *self) {
  return uv_stream_get_write_queue_size((uv_stream_t *)tcp_of(self));
}

static void socket_close(handle *self) {
  stream_close_when_sent(tcp_of(self));
}

static const handle_kind connection_kind = {
    .write = connection_write,
    .shutdown = connection_shutdown,
    .reset = connection_reset,
    .pause = connection_pause,
    .unsent = connection_unsent,
    .close = socket_close,
};

static handle *socket_new(event_loop *loop, const handle_kind *kind) {
  handle *self = handle_new(loop, kind, sizeof(socket_handle));
  uv_tcp_init(&loop->uv, tcp_of(self));
  handle_add_part(self, tcp_of(self));
  /* With Nagle's algorithm on, a reply in two writes waits some 40 ms for an acknowledgment. */
  uv_tcp_nodelay(tcp_of(self), 1);
  return self;
}

static void on_connection(uv_stream_t *listening, int status) {
  handle *listener = listening->data;
  if (status != 0)
    return;
  handle *self = socket_new(listener->loop, &connection_kind);
  status = uv_accept(listening, (uv_stream_t *)tcp_of(self));
  int id = handle_opened(self, status ? status : start_reading(self));
  if (id > 0) {
    /* Otherwise a peer that asks and never reads would fill the memory with answers. */
    loop_pace(listener->loop, id, id);
    handle_emit(listener, LOOP_ACCEPT, "", 0)->number = id;
  }
}

int loop_listen(event_loop *loop, int *port, bool accepting) {
  static const handle_kind kind = {.close = socket_close};
  handle *self = socket_new(loop, &kind);
  struct sockaddr_in address;
  int size = sizeof address;
  uv_ip4_addr("127.0.0.1", *port, &address);
  int status = uv_tcp_bind(tcp_of(self), (struct sockaddr *)&address, 0);
  if (status == 0 && accepting)
    status = uv_listen((uv_stream_t *)tcp_of(self), SOMAXCONN, on_connection);
  if (status == 0)
    status = uv_tcp_getsockname(tcp_of(self), (struct sockaddr *)&address, &size);
  *port = ntohs(address.sin_port);
  return handle_opened(self, status);
}

int loop_free_port(event_loop *loop) {
  enum { FIRST = 20000, COUNT = 32768 - FIRST };
  unsigned offset = 0;
  uv_random(NULL, NULL, &offset, sizeof offset, 0, NULL);
  for (unsigned i = 0; i < COUNT; i++) {
    int port = FIRST + (int)((offset + i) % COUNT);
    int held = loop_listen(loop, &port, false);
    if (held > 0) {
      loop_close(loop, held);
      return port;
    }
  }
  return 0;
}

static void on_connected(uv_connect_t *request, int status) {
  handle *self = request->handle->data;
  free(request);
  if (self->closed)
    return;
  status = status ? status : start_reading(self);
  if (status != 0)
    handle_emit_end(self, status == UV_ECONNREFUSED ? "refused" : "failed", uv_strerror(status));
}

int loop_connect(event_loop *loop, const char *host, int port) {
  char service[16];
  snprintf(service, sizeof service, "%d", port);
  uv_getaddrinfo_t lookup;
  struct addrinfo hints = {.ai_socktype = SOCK_STREAM};
  int status = uv_getaddrinfo(&loop->uv, &lookup, NULL, host, service, &hints);
  if (status != 0)
    return status;
  handle *self = socket_new(loop, &connection_kind);
  uv_connect_t *request = mem_alloc(sizeof *request);
  status = uv_tcp_connect(request, tcp_of(self), lookup.addrinfo->ai_addr, on_connected);
  if (status != 0)
    free(request);
  uv_freeaddrinfo(lookup.addrinfo);
  return handle_opened(self, status);
}
