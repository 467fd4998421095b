/* Plain poll() rather than the loop: the streams are the client's choice, and output has to be
 * written in full before the exit that follows it. */
#include "harness/io/relay.h"

#include <arpa/inet.h>
#include <errno.h>
#include <netinet/tcp.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "harness/base/buf.h"
#include "harness/base/file.h"
#include "harness/base/status.h"

enum { FRAME_HEAD = 5, READ_SIZE = 65536, KEEP_GOING = -1 };

/* A signal handler has no other way to say what it caught. */
static volatile sig_atomic_t caught; // NOLINT(*-avoid-non-const-global-variables)

static void on_signal(int number) {
  caught = number;
}

static void send_frame(int socket_fd, char type, const char *payload, size_t len) {
  buf frame = {0};
  uint32_t size = htonl((uint32_t)len);
  buf_putc(&frame, type);
  buf_add(&frame, &size, sizeof size);
  buf_add(&frame, payload, len);
  file_write_all(socket_fd, frame.data, frame.len);
  buf_free(&frame);
}

static int obey_frames(buf *pending, bool *keeps_running) {
  while (pending->len >= FRAME_HEAD) {
    uint32_t size = 0;
    memcpy(&size, pending->data + 1, sizeof size);
    size = ntohl(size);
    if (pending->len - FRAME_HEAD < size)
      break;
    const char *payload = pending->data + FRAME_HEAD;
    if (pending->data[0] == 'x')
      return (int)strtol(payload, NULL, 10) & 0xFF;
    *keeps_running = *keeps_running || pending->data[0] == 'k';
    file_write_all(pending->data[0] == 'e' ? STDERR_FILENO : STDOUT_FILENO, payload, size);
    buf_drop_front(pending, FRAME_HEAD + (size_t)size);
  }
  return KEEP_GOING;
}

static int pump(int socket_fd) {
  struct pollfd watched[] = {{.fd = STDIN_FILENO, .events = POLLIN},
                             {.fd = socket_fd, .events = POLLIN}};
  char space[READ_SIZE];
  buf pending = {0};
  int status = KEEP_GOING;
  bool keeps_running = false;
  while (status == KEEP_GOING) {
    /* The limit covers a signal that lands just before the poll. Input that was written before a
     * signal is passed on first. */
    int ready = poll(watched, 2, caught ? 0 : 250);
    if (ready == 0 && caught) {
      send_frame(socket_fd, 's', space, (size_t)snprintf(space, sizeof space, "%d", (int)caught));
      status = keeps_running ? KEEP_GOING : 128 + caught;
      caught = 0;
    } else if (ready > 0 && watched[0].revents) {
      ssize_t len = read(STDIN_FILENO, space, sizeof space);
      if (len < 0 && (errno == EINTR || errno == EAGAIN))
        continue;
      send_frame(socket_fd, len > 0 ? 'i' : 'c', space, len > 0 ? (size_t)len : 0);
      watched[0].fd = len > 0 ? STDIN_FILENO : -1;
    } else if (ready > 0) {
      ssize_t len = read(socket_fd, space, sizeof space);
      buf_add(&pending, space, len > 0 ? (size_t)len : 0);
      status = len > 0 ? obey_frames(&pending, &keeps_running) : 0;
    }
  }
  buf_free(&pending);
  return status;
}

int relay_main(int port) {
  struct sigaction action = {.sa_handler = on_signal, .sa_flags = SA_RESTART};
  sigaction(SIGTERM, &action, NULL);
  sigaction(SIGINT, &action, NULL);
  struct sockaddr_in address = {.sin_family = AF_INET, .sin_port = htons((uint16_t)port)};
  inet_pton(AF_INET, "127.0.0.1", &address.sin_addr);
  int status = STATUS_UNJUDGED;
  int socket_fd = socket(AF_INET, SOCK_STREAM, 0);
  if (socket_fd < 0 || connect(socket_fd, (struct sockaddr *)&address, sizeof address) != 0) {
    fprintf(stderr, "mcpspar relay: no scenario listens on port %d: %s\n", port, strerror(errno));
  } else {
    setsockopt(socket_fd, IPPROTO_TCP, TCP_NODELAY, &(int){1}, sizeof(int));
    status = pump(socket_fd);
  }
  if (socket_fd >= 0)
    close(socket_fd);
  return status;
}
