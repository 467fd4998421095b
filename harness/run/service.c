#include "harness/run/service.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "harness/base/limits.h"
#include "harness/base/mem.h"
#include "harness/base/text.h"

enum { RETRY_MS = 20 };
/* A server that is dying gets this part of its time to start, to be seen to exit. */
enum { DYING_DIVISOR = 64 };

typedef struct replica {
  int port; /* if it was chosen here */
  buf url, start, output;
  struct replica *owner; /* the one whose process serves it, which may be itself */
  int process;
  bool exited;
  int status;
  bool installing;
} replica;

struct service {
  event_loop *loop;
  service_options options;
  replica *replicas, *end;
  replica *troubled;
  int probe;
  bool listening, tls_failed;
  buf probe_failure;
};

static bool is_taken(const service *s, int port) {
  const replica *r = s->replicas;
  while (r < s->end && r->port != port)
    r++;
  return r < s->end;
}

static int free_port(const service *s) {
  int port = loop_free_port(s->loop);
  while (port && is_taken(s, port))
    port = loop_free_port(s->loop);
  return port;
}

service *service_new(event_loop *loop, const service_options *options) {
  service *s = mem_alloc(sizeof *s);
  s->loop = loop;
  s->options = *options;
  texts urls = options->urls;
  size_t count = urls.count ? urls.count : options->replicas ? options->replicas : 1;
  s->troubled = s->replicas = mem_alloc(count * sizeof *s->replicas);
  s->end = s->replicas + count;
  for (replica *r = s->replicas; r < s->end; r++) {
    const char *url = urls.count ? urls.items[r - s->replicas] : options->url;
    r->owner = urls.count ? s->replicas : r;
    r->port = strstr(url, "{port}") ? free_port(s) : 0;
    char digits[16];
    snprintf(digits, sizeof digits, "%d", r->port);
    text_add_replaced(&r->url, url, "{port}", digits);
    if (options->start)
      text_add_replaced(&r->start, options->start, "{port}", r->port ? digits : "{port}");
  }
  return s;
}

void service_free(service *s) {
  if (!s)
    return;
  loop_close(s->loop, s->probe);
  for (replica *r = s->replicas; r < s->end; r++) {
    loop_close(s->loop, r->process);
    buf_free(&r->url);
    buf_free(&r->start);
    buf_free(&r->output);
  }
  buf_free(&s->probe_failure);
  free(s->replicas);
  free(s);
}

void service_name_issuer(service *s, const char *url) {
  for (replica *r = s->replicas; r < s->end; r++) {
    buf named = {0};
    text_add_replaced(&named, buf_text(&r->start), "{issuer}", url);
    buf_free(&r->start);
    r->start = named;
  }
}

const char *service_url(const service *s) {
  return buf_text(&s->replicas->url);
}

texts service_urls(arena *a, const service *s) {
  texts urls = {0};
  for (const replica *r = s->replicas; r < s->end; r++)
    list_add(a, urls, buf_text(&r->url));
  return urls;
}

const char *service_output(const service *s) {
  return buf_text(&s->troubled->owner->output);
}

bool service_has_exited(const service *s) {
  const replica *r = s->replicas;
  while (r < s->end && !r->exited)
    r++;
  return r < s->end;
}

static void keep_output(replica *r, const buf *data) {
  buf_add(&r->output, data->data, data->len);
  char *end = r->output.data + r->output.len;
  for (char *nul = end - data->len; (nul = memchr(nul, '\0', (size_t)(end - nul)));)
    *nul = ' ';
  r->installing = r->installing || strstr(buf_text(&r->output), INSTALL_MARK);
  if (r->output.len > OUTPUT_KEPT)
    buf_drop_front(&r->output, r->output.len - OUTPUT_KEPT);
}

void service_handle(service *s, const loop_event *event) {
  if (event->handle == s->probe && event->type == LOOP_END) {
    s->listening = text_is(event->how, "clean");
    s->tls_failed = text_is(event->how, "tls");
    buf_clear(&s->probe_failure);
    buf_puts(&s->probe_failure, buf_text(&event->data));
    loop_close(s->loop, s->probe);
    s->probe = 0;
  }
  for (replica *r = s->replicas; r < s->end; r++) {
    if (event->handle == r->process && event->type == LOOP_EXIT) {
      r->exited = true;
      r->status = event->number;
    } else if (event->handle == r->process && event->type != LOOP_END) {
      keep_output(r, &event->data);
    }
  }
}

static bool pump_until(service *s, double deadline) {
  double left = deadline - loop_now_ms();
  return left > 0 && s->options.pump(s->options.context, left);
}

static bool is_listening(service *s, const replica *r) {
  double deadline = loop_now_ms() + s->options.startup_ms;
  s->listening = s->tls_failed = false;
  buf_clear(&s->probe_failure);
  buf_puts(&s->probe_failure, "the connection timed out");
  s->probe = loop_fetch(s->loop, &(loop_request){.url = buf_text(&r->url)});
  while (s->probe > 0 && pump_until(s, deadline))
    continue;
  loop_close(s->loop, s->probe);
  s->probe = 0;
  return s->listening;
}

/* Returns false if the run is interrupted. */
static bool pause_unless_exited(service *s, double ms) {
  double deadline = loop_now_ms() + ms;
  while (!service_has_exited(s) && pump_until(s, deadline))
    continue;
  return s->options.pump(s->options.context, 0);
}

static void add_exit(const replica *r, buf *out) {
  buf_printf(out, r->status < 0 ? "was ended by signal %d" : "exited with status %d",
             abs(r->status));
}

static void add_connection_failure(const service *s, const replica *r, buf *out) {
  buf_printf(out, "cannot connect to %s: %s%s", buf_text(&r->url),
             s->tls_failed ? "TLS failed: " : "", buf_text(&s->probe_failure));
  if (s->tls_failed && strstr(buf_text(&s->probe_failure), "certificate"))
    buf_puts(out, "; the certificate is not trusted, and SSL_CERT_FILE names those that are");
}

static bool await_listening(service *s, replica *r, buf *problem) {
  double began = loop_now_ms();
  while (!is_listening(s, r)) {
    s->troubled = r;
    if (s->tls_failed || !s->options.start) {
      add_connection_failure(s, r, problem);
      return false;
    }
    double allowed = s->options.startup_ms + (r->owner->installing ? INSTALL_MS : 0);
    if (!pause_unless_exited(s, RETRY_MS))
      return false;
    if (r->owner->exited) {
      buf_puts(problem, "the --start command ");
      add_exit(r->owner, problem);
      buf_printf(problem, " before anything listened at %s", buf_text(&r->url));
      return false;
    }
    if (loop_now_ms() - began > allowed) {
      buf_printf(problem, "nothing listens at %s, %g s after the --start command began",
                 buf_text(&r->url), allowed / 1000);
      return false;
    }
  }
  s->troubled = s->replicas;
  return true;
}

/* Stops the owner's process. Returns a replica of its that still takes connections, or NULL. */
static const replica *stop(service *s, replica *owner) {
  bool was_running = owner->process > 0;
  loop_close(s->loop, owner->process);
  owner->process = 0;
  owner->exited = false;
  for (const replica *r = owner; r < s->end && r->owner == owner; r++) {
    if (was_running && is_listening(s, r) &&
        !pause_unless_exited(s, s->options.startup_ms / DYING_DIVISOR))
      return NULL;
    if (is_listening(s, r) || s->tls_failed)
      return r;
  }
  return NULL;
}

static bool spawn(service *s, replica *owner, buf *problem) {
  const replica *stranger = stop(s, owner);
  owner->installing = false;
  buf_clear(&owner->output);
  if (stranger) {
    buf_printf(problem,
               "something already listens at %s, and would be judged in place of what "
               "--start starts",
               buf_text(&stranger->url));
    return false;
  }
  owner->process =
      loop_spawn(s->loop, (const char *[]){"/bin/sh", "-c", buf_text(&owner->start), NULL});
  if (owner->process <= 0)
    buf_printf(problem, "cannot run the --start command: %s", loop_strerror(owner->process));
  return owner->process > 0;
}

/* With a NULL `only`, all of them: one after another, so that each has the machine while it starts.
 */
static bool start(service *s, const replica *only, buf *problem) {
  for (replica *r = s->replicas; r < s->end; r++) {
    if (only && r->owner != only)
      continue;
    if ((s->options.start && r->owner == r && !spawn(s, r, problem)) ||
        !await_listening(s, r, problem))
      return false;
  }
  return true;
}

bool service_start(service *s, buf *problem) {
  for (replica *r = s->replicas; r < s->end; r++)
    r->exited = false;
  return start(s, NULL, problem);
}

bool service_restart(service *s, size_t index, buf *problem) {
  return start(s, s->replicas[index].owner, problem);
}

bool service_is_gone(service *s, buf *how) {
  if (!pause_unless_exited(s, s->options.startup_ms / DYING_DIVISOR))
    return false;
  replica *r = s->replicas;
  while (r < s->end && !r->exited && is_listening(s, r))
    r++;
  if (r == s->end)
    return false;
  s->troubled = r;
  if (r->exited)
    add_exit(r, how);
  else
    buf_puts(how, "stopped listening");
  if (s->end - s->replicas > 1)
    buf_printf(how, " (replica %td)", r - s->replicas + 1);
  return true;
}

bool service_stop(service *s) {
  bool are_gone = true;
  for (replica *r = s->replicas; r < s->end; r++)
    are_gone = (r->process <= 0 || !stop(s, r)) && are_gone;
  return are_gone;
}
