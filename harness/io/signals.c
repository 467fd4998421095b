/* The signals that end a run. They become events, so that subjects are stopped and reports written.
 * An alarm covers a process that is stuck where it reads no events, which is why libuv's own
 * handlers will not do. */
#include <signal.h>
#include <unistd.h>

#include "harness/base/status.h"
#include "harness/io/loop_internal.h"

enum { GRACE_SECONDS = 15 };

/* A signal handler can reach nothing else. */
// NOLINTBEGIN(*-avoid-non-const-global-variables)
static event_loop *volatile catcher;
static volatile sig_atomic_t caught;
// NOLINTEND(*-avoid-non-const-global-variables)

static void on_alarm(int number) {
  (void)number;
  /* Not a word, since standard error may be what is stuck. */
  _exit(STATUS_UNJUDGED);
}

static void on_signal(int number) {
  if (!caught)
    alarm(GRACE_SECONDS);
  caught = number;
  if (catcher)
    uv_async_send(&catcher->signalled);
}

static void on_signalled(uv_async_t *async) {
  loop_enqueue(async->data, LOOP_SIGNAL)->number = caught;
}

static void catch_with(int number, void (*handler)(int)) {
  sigaction(number, &(struct sigaction){.sa_handler = handler, .sa_flags = SA_RESTART}, NULL);
}

void loop_catch_signals(event_loop *loop) {
  uv_async_init(&loop->uv, &loop->signalled, on_signalled);
  loop->signalled.data = loop;
  catcher = loop;
  catch_with(SIGALRM, on_alarm);
  catch_with(SIGINT, on_signal);
  catch_with(SIGTERM, on_signal);
  struct sigaction inherited;
  /* Under nohup it stays ignored. */
  if (sigaction(SIGHUP, NULL, &inherited) == 0 && inherited.sa_handler != SIG_IGN)
    catch_with(SIGHUP, on_signal);
}

int loop_caught_signal(void) {
  return caught;
}

void signals_release(const event_loop *loop) {
  if (catcher == loop)
    catcher = NULL;
}
