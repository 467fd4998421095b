/* The loop against real processes and sockets. The sanitizers see to it that nothing leaks. */
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "harness/io/loop.h"
#include "tests/unit/unit.h"

enum { PATIENCE_MS = 20000 };

/* Skips to the next event of a type, gathering the handle's data on the way. */
static const loop_event *await(event_loop *loop, int handle, loop_event_type type, buf *data) {
  for (;;) {
    const loop_event *event = loop_next(loop, PATIENCE_MS);
    ck_assert_ptr_nonnull(event);
    if (data && event->handle == handle && event->type == LOOP_DATA)
      buf_add(data, event->data.data, event->data.len);
    if (event->handle == handle && event->type == type)
      return event;
  }
}

static int spawn_shell(event_loop *loop, const char *script) {
  int child = loop_spawn(loop, (const char *[]){"sh", "-c", script, NULL});
  ck_assert_int_gt(child, 0);
  return child;
}

START_TEST(a_child_can_open_dev_stdout) {
  event_loop *loop = loop_new();
  buf out = {0};
  int child = spawn_shell(loop, "cat > /dev/stdout; exit 7");
  loop_write(loop, child, BYTES("echoed"));
  loop_shutdown(loop, child);
  ck_assert_int_eq(await(loop, child, LOOP_EXIT, &out)->number, 7);
  ck_assert_str_eq(out.data, "echoed");
  buf_free(&out);
  loop_free(loop);
}

START_TEST(a_missing_program_is_named) {
  event_loop *loop = loop_new();
  int child = loop_spawn(loop, (const char *[]){"/no/such/program", NULL});
  ck_assert_str_eq(loop_strerror(child), "no such file or directory");
  loop_free(loop);
}

/* The pipe that the grandchild inherits closes only when it has gone. */
static const char *const families[] = {
    "sleep 600 & echo up; exit 0",
    "trap '' TERM; sleep 600 & echo up; while :; do sleep 600; done",
};

START_TEST(the_whole_group_ends) {
  int witness[2];
  ck_assert_int_eq(pipe(witness), 0);
  event_loop *loop = loop_new();
  int child = spawn_shell(loop, families[_i]);
  close(witness[1]);
  await(loop, child, LOOP_DATA, NULL);
  loop_free(loop);
  ck_assert_int_eq(poll(&(struct pollfd){.fd = witness[0], .events = POLLIN}, 1, PATIENCE_MS), 1);
}

START_TEST(a_flood_waits_while_another_child_is_stopped) {
  event_loop *loop = loop_new();
  int deaf = spawn_shell(loop, "echo up; exec sleep 60");
  await(loop, deaf, LOOP_DATA, NULL);
  int flood = spawn_shell(loop, "head -c 20000000 /dev/zero");
  loop_close(loop, deaf);
  /* Had it not been made to wait, it would be past its end by now. */
  loop_kill(loop, flood, SIGKILL);
  ck_assert_int_eq(await(loop, flood, LOOP_EXIT, NULL)->number, -SIGKILL);
  loop_free(loop);
}

START_TEST(what_has_arrived_beats_a_timeout) {
  int witness[2];
  ck_assert_int_eq(pipe(witness), 0);
  event_loop *loop = loop_new();
  char script[64];
  snprintf(script, sizeof script, "echo early; echo > /dev/fd/%d; cat", witness[1]);
  spawn_shell(loop, script);
  ck_assert_int_eq(read(witness[0], script, 1), 1);
  const loop_event *event = loop_next(loop, 0);
  ck_assert_ptr_nonnull(event);
  ck_assert_str_eq(event->data.data, "early\n");
  ck_assert_ptr_null(loop_next(loop, 1));
  loop_free(loop);
}

static int fetch_from(event_loop *loop, int port) {
  char url[64];
  snprintf(url, sizeof url, "http://127.0.0.1:%d/", port);
  const char *headers[] = {"X-Twice: 1", "X-Twice: 2", "X-Empty;", "Accept:", NULL};
  return loop_fetch(loop, &(loop_request){url, "POST", headers, BYTES("a\0b"), false, 0});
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
  event_loop *loop = loop_new();
  int port = 0;
  int listener = loop_listen(loop, &port, true);
  int transfer = fetch_from(loop, port);
  int connection = await(loop, listener, LOOP_ACCEPT, NULL)->number;
  buf request = {0};
  while (request.len < 3 || memcmp(request.data + request.len - 3, "a\0b", 3) != 0)
    await(loop, connection, LOOP_DATA, &request);
  ck_assert_ptr_nonnull(strstr(request.data, "X-Twice: 1\r\nX-Twice: 2\r\nX-Empty:\r\n"));
  ck_assert_ptr_null(strstr(request.data, "Accept"));

  loop_write(loop, connection, endings[_i].response, strlen(endings[_i].response));
  (endings[_i].resets ? loop_reset : loop_close)(loop, connection);
  buf body = {0};
  ck_assert_str_eq(await(loop, transfer, LOOP_END, &body)->how, endings[_i].how);
  ck_assert_str_eq(buf_text(&body), endings[_i].body);
  /* A POST that libcurl sent again would show as a second connection. */
  ck_assert_ptr_null(loop_next(loop, 0));
  buf_free(&request);
  buf_free(&body);
  loop_free(loop);
}

START_TEST(a_held_port_refuses) {
  event_loop *loop = loop_new();
  int port = 0;
  loop_listen(loop, &port, false);
  ck_assert_str_eq(await(loop, fetch_from(loop, port), LOOP_END, NULL)->how, "refused");
  ck_assert_str_eq(await(loop, loop_connect(loop, "127.0.0.1", port), LOOP_END, NULL)->how,
                   "refused");
  loop_free(loop);
}

START_TEST(a_closed_handle_has_no_events) {
  event_loop *loop = loop_new();
  int child = spawn_shell(loop, "echo one; echo two >&2");
  ck_assert_ptr_nonnull(loop_next(loop, PATIENCE_MS));
  loop_close(loop, child);
  loop_write(loop, child, BYTES("ignored"));
  ck_assert_ptr_null(loop_next(loop, 0));
  loop_free(loop);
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
