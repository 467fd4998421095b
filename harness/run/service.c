#include "harness/run/service.h"

#include <openssl/rand.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "harness/base/limits.h"
#include "harness/base/mem.h"
#include "harness/base/text.h"

enum { RETRY_MS = 20 };
/* A server that is dying gets this part of its time to start, to be seen to exit. */
enum { DYING_DIVISOR = 64 };
enum { FIRST_PORT = 20000, LAST_PORT = 32767 };

struct service {
  event_loop *loop;
  service_options options;
  buf url, start, output;
  int process;
  bool exited;
  int status;
  bool installing;
  int probe;
  bool listening, tls_failed;
  buf probe_failure;
};

/* The port lies unused until the server binds it. One that the system had chosen could meanwhile be
 * given to another program, which would then be judged; so this one is from below that range. */
static int free_port(event_loop *loop) {
  enum { COUNT = LAST_PORT - FIRST_PORT + 1 };
  unsigned offset = 0;
  RAND_bytes((unsigned char *)&offset, sizeof offset);
  for (unsigned i = 0; i < COUNT; i++) {
    int port = FIRST_PORT + (int)((offset + i) % COUNT);
    int held = loop_listen(loop, &port, false);
    if (held > 0) {
      loop_close(loop, held);
      return port;
    }
  }
  return 0;
}

service *service_new(event_loop *loop, const service_options *options) {
  service *s = mem_alloc(sizeof *s);
  s->loop = loop;
  s->options = *options;
  int port = strstr(options->url, "{port}") ? free_port(loop) : 0;
  char digits[16];
  snprintf(digits, sizeof digits, "%d", port);
  text_add_replaced(&s->url, options->url, "{port}", digits);
  if (options->start)
    text_add_replaced(&s->start, options->start, "{port}", port ? digits : "{port}");
  return s;
}

void service_free(service *s) {
  if (!s)
    return;
  loop_close(s->loop, s->probe);
  loop_close(s->loop, s->process);
  buf_free(&s->url);
  buf_free(&s->start);
  buf_free(&s->output);
  buf_free(&s->probe_failure);
  free(s);
}

void service_name_issuer(service *s, const char *url) {
  buf named = {0};
  text_add_replaced(&named, buf_text(&s->start), "{issuer}", url);
  buf_free(&s->start);
  s->start = named;
}

const char *service_url(const service *s) {
  return buf_text(&s->url);
}

const char *service_output(const service *s) {
  return buf_text(&s->output);
}

bool service_has_exited(const service *s) {
  return s->exited;
}

static void keep_output(service *s, const buf *data) {
  buf_add(&s->output, data->data, data->len);
  char *end = s->output.data + s->output.len;
  for (char *nul = end - data->len; (nul = memchr(nul, '\0', (size_t)(end - nul)));)
    *nul = ' ';
  s->installing = s->installing || strstr(buf_text(&s->output), INSTALL_MARK);
  if (s->output.len > OUTPUT_KEPT)
    buf_drop_front(&s->output, s->output.len - OUTPUT_KEPT);
}

void service_handle(service *s, const loop_event *event) {
  if (event->handle == s->probe && event->type == LOOP_END) {
    s->listening = text_is(event->how, "clean");
    s->tls_failed = text_is(event->how, "tls");
    buf_clear(&s->probe_failure);
    buf_puts(&s->probe_failure, buf_text(&event->data));
    loop_close(s->loop, s->probe);
    s->probe = 0;
  } else if (event->handle == s->process && event->type == LOOP_EXIT) {
    s->exited = true;
    s->status = event->number;
  } else if (event->handle == s->process && event->type != LOOP_END) {
    keep_output(s, &event->data);
  }
}

static bool pump_until(service *s, double deadline) {
  double left = deadline - loop_now_ms();
  return left > 0 && s->options.pump(s->options.context, left);
}

static bool is_listening(service *s) {
  double deadline = loop_now_ms() + s->options.startup_ms;
  s->listening = s->tls_failed = false;
  buf_clear(&s->probe_failure);
  buf_puts(&s->probe_failure, "the connection timed out");
  s->probe = loop_fetch(s->loop, &(loop_request){.url = service_url(s)});
  while (s->probe > 0 && pump_until(s, deadline))
    continue;
  loop_close(s->loop, s->probe);
  s->probe = 0;
  return s->listening;
}

/* Returns false if the run is interrupted. */
static bool pause_unless_exited(service *s, double ms) {
  double deadline = loop_now_ms() + ms;
  while (!s->exited && pump_until(s, deadline))
    continue;
  return s->options.pump(s->options.context, 0);
}

static void add_exit(const service *s, buf *out) {
  buf_printf(out, s->status < 0 ? "was ended by signal %d" : "exited with status %d",
             abs(s->status));
}

static void add_connection_failure(const service *s, buf *out) {
  buf_printf(out, "cannot connect to %s: %s%s", service_url(s), s->tls_failed ? "TLS failed: " : "",
             buf_text(&s->probe_failure));
  if (s->tls_failed && strstr(buf_text(&s->probe_failure), "certificate"))
    buf_puts(out, "; the certificate is not trusted, and SSL_CERT_FILE names those that are");
}

static bool await_listening(service *s, buf *problem) {
  double began = loop_now_ms();
  while (!is_listening(s)) {
    if (s->tls_failed) {
      add_connection_failure(s, problem);
      return false;
    }
    double allowed = s->options.startup_ms + (s->installing ? INSTALL_MS : 0);
    if (!pause_unless_exited(s, RETRY_MS))
      return false;
    if (s->exited) {
      buf_puts(problem, "the --start command ");
      add_exit(s, problem);
      buf_printf(problem, " before anything listened at %s", service_url(s));
      return false;
    }
    if (loop_now_ms() - began > allowed) {
      buf_printf(problem, "nothing listens at %s, %g s after the --start command began",
                 service_url(s), allowed / 1000);
      return false;
    }
  }
  return true;
}

bool service_start(service *s, buf *problem) {
  loop_close(s->loop, s->process);
  s->process = 0;
  s->exited = s->installing = false;
  buf_clear(&s->output);
  bool listening = is_listening(s);
  if (!s->options.start) {
    if (!listening)
      add_connection_failure(s, problem);
    return listening;
  }
  if (listening || s->tls_failed) {
    buf_printf(problem,
               "something already listens at %s, and would be judged in place of what "
               "--start starts",
               service_url(s));
    return false;
  }
  s->process = loop_spawn(s->loop, (const char *[]){"/bin/sh", "-c", buf_text(&s->start), NULL});
  if (s->process > 0)
    return await_listening(s, problem);
  buf_printf(problem, "cannot run the --start command: %s", loop_strerror(s->process));
  return false;
}

bool service_is_gone(service *s, buf *how) {
  if (!pause_unless_exited(s, s->options.startup_ms / DYING_DIVISOR) ||
      (!s->exited && is_listening(s)))
    return false;
  if (s->exited)
    add_exit(s, how);
  else
    buf_puts(how, "stopped listening");
  return true;
}

bool service_stop(service *s) {
  if (s->process <= 0)
    return true;
  loop_close(s->loop, s->process);
  s->process = 0;
  s->exited = false;
  return !is_listening(s) || !pause_unless_exited(s, s->options.startup_ms / DYING_DIVISOR) ||
         !is_listening(s);
}
