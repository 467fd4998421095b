/* The hub against real processes and sockets. The sanitizers see to it that nothing leaks. */
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "harness/io/hub.h"
#include "tests/unit/unit.h"

enum { PATIENCE_MS = 20000 };

/* Skips to the next event of a type, gathering the handle's data on the way. */
static const hub_event *await(hub *h, int handle, hub_event_type type, buf *data) {
  for (;;) {
    const hub_event *event = hub_next(h, PATIENCE_MS);
    ck_assert_ptr_nonnull(event);
    if (data && event->handle == handle && event->type == HUB_DATA)
      buf_add(data, event->data.data, event->data.len);
    if (event->handle == handle && event->type == type)
      return event;
  }
}

static int spawn_shell(hub *h, const char *script) {
  int child = hub_spawn(h, (const char *[]){"sh", "-c", script, NULL});
  ck_assert_int_gt(child, 0);
  return child;
}

START_TEST(a_child_can_open_dev_stdout) {
  hub *h = hub_new();
  buf out = {0};
  int child = spawn_shell(h, "cat > /dev/stdout; exit 7");
  hub_write(h, child, BYTES("echoed"));
  hub_shutdown(h, child);
  ck_assert_int_eq(await(h, child, HUB_EXIT, &out)->number, 7);
  ck_assert_str_eq(out.data, "echoed");
  buf_free(&out);
  hub_free(h);
}

START_TEST(a_missing_program_is_named) {
  hub *h = hub_new();
  int child = hub_spawn(h, (const char *[]){"/no/such/program", NULL});
  ck_assert_str_eq(hub_strerror(child), "no such file or directory");
  hub_free(h);
}

/* The pipe that the grandchild inherits closes only when it has gone. */
static const char *const families[] = {
    "sleep 600 & echo up; exit 0",
    "trap '' TERM; sleep 600 & echo up; while :; do sleep 600; done",
};

START_TEST(the_whole_group_ends) {
  int witness[2];
  ck_assert_int_eq(pipe(witness), 0);
  hub *h = hub_new();
  int child = spawn_shell(h, families[_i]);
  close(witness[1]);
  await(h, child, HUB_DATA, NULL);
  hub_free(h);
  ck_assert_int_eq(poll(&(struct pollfd){.fd = witness[0], .events = POLLIN}, 1, PATIENCE_MS), 1);
}

START_TEST(a_flood_waits_while_another_child_is_stopped) {
  hub *h = hub_new();
  int deaf = spawn_shell(h, "echo up; exec sleep 60");
  await(h, deaf, HUB_DATA, NULL);
  int flood = spawn_shell(h, "head -c 20000000 /dev/zero");
  hub_close(h, deaf);
  /* Had it not been made to wait, it would be past its end by now. */
  hub_kill(h, flood, SIGKILL);
  ck_assert_int_eq(await(h, flood, HUB_EXIT, NULL)->number, -SIGKILL);
  hub_free(h);
}

START_TEST(what_has_arrived_beats_a_timeout) {
  int witness[2];
  ck_assert_int_eq(pipe(witness), 0);
  hub *h = hub_new();
  char script[64];
  snprintf(script, sizeof script, "echo early; echo > /dev/fd/%d; cat", witness[1]);
  spawn_shell(h, script);
  ck_assert_int_eq(read(witness[0], script, 1), 1);
  const hub_event *event = hub_next(h, 0);
  ck_assert_ptr_nonnull(event);
  ck_assert_str_eq(event->data.data, "early\n");
  ck_assert_ptr_null(hub_next(h, 1));
  hub_free(h);
}

static int fetch_from(hub *h, int port) {
  char url[64];
  snprintf(url, sizeof url, "http://127.0.0.1:%d/", port);
  const char *headers[] = {"X-Twice: 1", "X-Twice: 2", "X-Empty;", "Accept:", NULL};
  return hub_fetch(h, &(hub_request){url, "POST", headers, BYTES("a\0b")});
}

#define CHUNKED "HTTP/1.1 200 OK\r\nTransfer-Encoding: chunked\r\n\r\n2\r\nhi\r\n"

static const struct {
  const char *response;
  bool resets;
  const char *how, *body;
} endings[] = {
    {"HTTP/1.1 100 Continue\r\n\r\n" CHUNKED "0\r\n\r\n", false, "clean", "hi"},
    {CHUNKED, false, "cut", "hi"},
    {CHUNKED, true, "reset", "hi"},
    {CHUNKED "0\r\n\r\n", true, "clean", "hi"},
    {"", false, "cut", ""},
    {"", true, "reset", ""},
};

START_TEST(a_transfer_tells_how_it_ended) {
  /* Were the proxy used, nothing would reach the listener. */
  setenv("http_proxy", "http://127.0.0.1:1", 1);
  hub *h = hub_new();
  int port = 0;
  int listener = hub_listen(h, &port, true);
  int transfer = fetch_from(h, port);
  int connection = await(h, listener, HUB_ACCEPT, NULL)->number;
  buf request = {0};
  while (request.len < 3 || memcmp(request.data + request.len - 3, "a\0b", 3) != 0)
    await(h, connection, HUB_DATA, &request);
  ck_assert_ptr_nonnull(strstr(request.data, "X-Twice: 1\r\nX-Twice: 2\r\nX-Empty:\r\n"));
  ck_assert_ptr_null(strstr(request.data, "Accept"));

  hub_write(h, connection, endings[_i].response, strlen(endings[_i].response));
  (endings[_i].resets ? hub_reset : hub_close)(h, connection);
  buf body = {0};
  ck_assert_str_eq(await(h, transfer, HUB_END, &body)->how, endings[_i].how);
  ck_assert_str_eq(buf_text(&body), endings[_i].body);
  /* A POST that libcurl sent again would show as a second connection. */
  ck_assert_ptr_null(hub_next(h, 0));
  buf_free(&request);
  buf_free(&body);
  hub_free(h);
}

START_TEST(a_held_port_refuses) {
  hub *h = hub_new();
  int port = 0;
  hub_listen(h, &port, false);
  ck_assert_str_eq(await(h, fetch_from(h, port), HUB_END, NULL)->how, "refused");
  ck_assert_str_eq(await(h, hub_connect(h, "127.0.0.1", port), HUB_END, NULL)->how, "refused");
  hub_free(h);
}

START_TEST(a_closed_handle_has_no_events) {
  hub *h = hub_new();
  int child = spawn_shell(h, "echo one; echo two >&2");
  ck_assert_ptr_nonnull(hub_next(h, PATIENCE_MS));
  hub_close(h, child);
  hub_write(h, child, BYTES("ignored"));
  ck_assert_ptr_null(hub_next(h, 0));
  hub_free(h);
}

void unit_add_tests(TCase *tests) {
  tcase_add_test(tests, a_child_can_open_dev_stdout);
  tcase_add_test(tests, a_missing_program_is_named);
  tcase_add_loop_test(tests, the_whole_group_ends, 0, COUNT(families));
  tcase_add_test(tests, a_flood_waits_while_another_child_is_stopped);
  tcase_add_test(tests, what_has_arrived_beats_a_timeout);
  tcase_add_loop_test(tests, a_transfer_tells_how_it_ended, 0, COUNT(endings));
  tcase_add_test(tests, a_held_port_refuses);
  tcase_add_test(tests, a_closed_handle_has_no_events);
}
