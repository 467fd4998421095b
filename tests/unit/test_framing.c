/* Each reader has to give the same result however its input is split. */
#include <string.h>

#include "harness/io/http.h"
#include "harness/io/lines.h"
#include "harness/io/sse.h"
#include "tests/chance.h"
#include "tests/unit/unit.h"

typedef struct {
  const char *input, *expected;
} example;

typedef void reading(const char *input, size_t step, buf *out);

static size_t piece(const char *rest, size_t step) {
  return strlen(rest) < step ? strlen(rest) : step;
}

static void check_every_split(reading *read, const example *e) {
  for (size_t step = 1; step <= strlen(e->input); step++) {
    buf out = {0};
    read(e->input, step, &out);
    ck_assert_str_eq(buf_text(&out), e->expected);
    buf_free(&out);
  }
}

static void read_lines(const char *input, size_t step, buf *out) {
  line_reader r = {0};
  const char *line = NULL;
  size_t len = 0;
  for (; *input; input += piece(input, step)) {
    line_reader_feed(&r, input, piece(input, step));
    while (line_reader_next(&r, &line, &len))
      buf_printf(out, "[%.*s]", (int)len, line);
  }
  buf_puts(out, line_reader_rest(&r, &len));
  line_reader_free(&r);
}

START_TEST(lines) {
  check_every_split(read_lines, &(example){"one\n\ntwo\r\nrest", "[one][][two\r]rest"});
}

static void read_events(const char *input, size_t step, buf *out) {
  sse_reader *r = sse_reader_new();
  for (; *input; input += piece(input, step)) {
    sse_reader_feed(r, input, piece(input, step));
    for (const sse_event *e; (e = sse_reader_next(r));)
      buf_printf(out, "[%s|%s|%s|%s]", buf_text(&e->type), e->has_data ? buf_text(&e->data) : "-",
                 buf_text(&e->id), buf_text(&e->retry));
  }
  sse_reader_free(r);
}

static const example streams[] = {
    {"data: a\n\ndata: b\r\n\r\ndata: c\r\r", "[|a||][|b||][|c||]"},
    {"data: a\r\ndata:b\ndata\ndata:  c\n\n", "[|a\nb\n\n c||]"},
    {": comment\n\n:\r\n\r\nunknown: 1\n\n", ""},
    {"event: note\nid: 7\nretry: 50\ndata: a\n\ndata: b\n\n", "[note|a|7|50][|b||]"},
    {"id: 1\nretry: soon\n\n", "[|-|1|]"},
    {"\xEF\xBB\xBF"
     "data: a\n\n",
     "[|a||]"},
    {"data: whole\n\ndata: unfinished\n", "[|whole||]"},
    {"Data: a\n\n", ""},
};

START_TEST(event_streams) {
  check_every_split(read_events, &streams[_i]);
}

static void read_http(const char *input, size_t step, buf *out) {
  http_reader *r = http_reader_new(48);
  http_part part = HTTP_NEED_MORE;
  for (; *input && part != HTTP_BROKEN; input += piece(input, step)) {
    http_reader_feed(r, input, piece(input, step));
    http_span span;
    while (part != HTTP_BROKEN && (part = http_reader_next(r, &span)) != HTTP_NEED_MORE) {
      if (part == HTTP_HEAD)
        span = http_take_line(&span);
      if (part == HTTP_END)
        buf_putc(out, '.');
      else
        buf_printf(out, part == HTTP_BODY ? "%.*s" : "<%.*s>", (int)span.len, span.bytes);
    }
  }
  buf_puts(out, http_reader_is_midway(r) ? "?" : "");
  http_reader_free(r);
}

static const example messages[] = {
    {"POST /a\r\nContent-Length: 2\r\n\r\nhiGET /b\r\n\r\n", "<POST /a>hi.<GET /b>."},
    {"\r\nPOST /a\ncontent-length:3 \n\na\nb", "<POST /a>a\nb."},
    {"POST /a\r\nTransfer-Encoding: Chunked\r\n\r\n2;x=1\r\nhi\r\nA\r\n0123456789\r\n0\r\nT: "
     "1\r\n\r\n",
     "<POST /a>hi0123456789."},
    {"POST /a\r\nBad\x01: \xFF\r\nno colon\r\n\r\n", "<POST /a>."},
    {"POST /a\r\nContent-Length: 5\r\n\r\nhi", "<POST /a>hi?"},
    {"POST /a\r\nContent-Length: -1\r\n\r\n", "<POST /a><Content-Length is not a number>?"},
    {"POST /a\r\nContent-Length:99999999999999999999\r\n\r\n",
     "<POST /a><Content-Length is not a number>?"},
    {"POST /a\r\nTransfer-Encoding: chunked\r\n\r\nzz\r\n",
     "<POST /a><a chunk size is not a number>?"},
    {"POST /a\r\nTransfer-Encoding: chunked\r\n\r\n1\r\nhi\r\n",
     "<POST /a>h<a chunk is longer than its size>?"},
    {"GET /at-the-limit\r\nA: 1234567890123456789012\r\n\r\n", "<GET /at-the-limit>."},
    {"GET /one-too-long\r\nA: 12345678901234567890123\r\n\r\n",
     "<GET /one-too-long><a head is too long>?"},
    {"GET /endless\r\nA: 1234567890123456789012345678901234567890",
     "<GET /endless><a head is too long>?"},
    {"HTTP/1.1 100 Go\r\n\r\nHTTP/1.1 200 OK\r\n\r\nall", "<HTTP/1.1 100 Go>.<HTTP/1.1 200 OK>all"},
};

START_TEST(http_messages) {
  check_every_split(read_http, &messages[_i]);
}

/* Each of these writes one unit in some legal way, and what a reader has to make of it. */
typedef void writing(chance *c, buf *input, buf *expected);

static const char *any_text(chance *c) {
  return CHANCE_OF(c, "a", " a:b ", "0", "data: a", "\xEF\xBB\xBF", "{\"a\":\"\\n\"}",
                   "0123456789abcdefg");
}

static void write_line(chance *c, buf *input, buf *expected) {
  const char *text = chance_below(c, 4) ? any_text(c) : CHANCE_OF(c, "", "\r");
  buf_printf(input, "%s\n", text);
  buf_printf(expected, "[%s]", text);
}

static void write_event(chance *c, buf *input, buf *expected) {
  const char *end = CHANCE_OF(c, "\n", "\r", "\r\n");
  const char *id = any_text(c);
  buf_printf(input, ":%s%sid: %s%s", any_text(c), end, id, end);
  buf_puts(expected, "[|");
  for (size_t left = 1 + chance_below(c, 3); left--;) {
    const char *text = any_text(c);
    buf_printf(input, "data: %s%s", text, end);
    buf_printf(expected, "%s%s", text, left ? "\n" : "");
  }
  buf_puts(input, end);
  buf_printf(expected, "|%s|]", id);
}

static void write_request(chance *c, buf *input, buf *expected) {
  const char *end = CHANCE_OF(c, "\n", "\r\n");
  buf_printf(input, "POST /%s", end);
  buf_puts(expected, "<POST />");
  if (chance_below(c, 2)) {
    const char *body = CHANCE_OF(c, "", "a", "\r\n\r\n", "0\r\n");
    buf_printf(input, "Content-Length: %zu%s%s%s", strlen(body), end, end, body);
    buf_printf(expected, "%s.", body);
    return;
  }
  buf_printf(input, "Transfer-Encoding: chunked%s%s", end, end);
  for (size_t left = chance_below(c, 4); left--;) {
    const char *text = chance_below(c, 4) ? any_text(c) : "\r\n0\r\n";
    buf_printf(input, "%zx%s%s%s%s", strlen(text), CHANCE_OF(c, "", ";a=1"), end, text, end);
    buf_puts(expected, text);
  }
  buf_printf(input, "0%s%s%s", end, CHANCE_OF(c, "", "A: 1\r\n"), end);
  buf_putc(expected, '.');
}

static const struct {
  writing *write;
  reading *read;
} formats[] = {{write_line, read_lines}, {write_event, read_events}, {write_request, read_http}};

START_TEST(what_is_written_is_read_back) {
  chance c = {1};
  for (int round = 0; round < 30; round++) {
    buf input = {0};
    buf expected = {0};
    for (int unit = 0; unit < 4; unit++)
      formats[_i].write(&c, &input, &expected);
    check_every_split(formats[_i].read, &(example){input.data, expected.data});
    buf_free(&input);
    buf_free(&expected);
  }
}

void unit_add_tests(TCase *tests) {
  tcase_add_test(tests, lines);
  tcase_add_loop_test(tests, event_streams, 0, COUNT(streams));
  tcase_add_loop_test(tests, http_messages, 0, COUNT(messages));
  tcase_add_loop_test(tests, what_is_written_is_read_back, 0, COUNT(formats));
}
