#include "harness/io/http.h"

#include <ctype.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "harness/base/mem.h"
#include "harness/io/lines.h"

typedef enum { HEAD, BODY, UNTIL_CLOSE, CHUNK_SIZE, CHUNK, CHUNK_END, TRAILERS, BROKEN } stage;

struct http_reader {
  line_reader lines;
  stage stage;
  buf head;
  size_t most_head;
  uint64_t remaining;
  const char *problem;
};

http_reader *http_reader_new(size_t most_head) {
  http_reader *r = mem_alloc(sizeof *r);
  r->most_head = most_head;
  return r;
}

void http_reader_free(http_reader *r) {
  if (!r)
    return;
  line_reader_free(&r->lines);
  buf_free(&r->head);
  free(r);
}

void http_reader_feed(http_reader *r, const char *bytes, size_t len) {
  if (r->stage != BROKEN)
    line_reader_feed(&r->lines, bytes, len);
}

static http_span without_cr(http_span line) {
  if (line.len && line.bytes[line.len - 1] == '\r')
    line.len--;
  return line;
}

static http_span trimmed(http_span text) {
  while (text.len && isblank((unsigned char)text.bytes[0]))
    text = (http_span){text.bytes + 1, text.len - 1};
  while (text.len && isblank((unsigned char)text.bytes[text.len - 1]))
    text.len--;
  return text;
}

/* Takes what precedes `separator` off `text`, and the separator with it. */
static http_span take_until(http_span *text, char separator) {
  const char *found = memchr(text->bytes, separator, text->len);
  http_span taken = {text->bytes, found ? (size_t)(found - text->bytes) : text->len};
  size_t used = taken.len + (found ? 1 : 0);
  *text = (http_span){text->bytes + used, text->len - used};
  return taken;
}

http_span http_take_line(http_span *head) {
  return without_cr(take_until(head, '\n'));
}

bool http_take_header(http_span *head, http_span *name, http_span *value) {
  http_span line = http_take_line(head);
  if (!line.len)
    return false;
  *name = take_until(&line, ':');
  *value = trimmed(line);
  return true;
}

static bool is_word(http_span text, const char *word) {
  return text.len == strlen(word) && strncasecmp(text.bytes, word, text.len) == 0;
}

/* The span lies in a NUL-ended buffer, so strspn and strtoull stop in time. */
static bool read_size(http_span text, int base, uint64_t *size) {
  const char *digits = base == 16 ? "0123456789abcdefABCDEF" : "0123456789";
  if (!text.len || strspn(text.bytes, digits) != text.len)
    return false;
  *size = strtoull(text.bytes, NULL, base);
  return *size != UINT64_MAX;
}

static void give_up(http_reader *r, const char *problem) {
  r->stage = BROKEN;
  r->problem = problem;
}

static void begin_body(http_reader *r) {
  http_span head = {r->head.data, r->head.len};
  http_span start = http_take_line(&head);
  bool is_response = start.len > 9 && memcmp(start.bytes, "HTTP/", 5) == 0;
  long status = is_response ? strtol(start.bytes + 9, NULL, 10) : 0;
  r->stage = BODY;
  r->remaining = 0;
  if (is_response && (status < 200 || status == 204 || status == 304))
    return;
  bool sized = false;
  for (http_span name, value; http_take_header(&head, &name, &value);) {
    if (is_word(name, "transfer-encoding") && value.len >= 7 &&
        is_word((http_span){value.bytes + value.len - 7, 7}, "chunked")) {
      r->stage = CHUNK_SIZE;
      return;
    }
    if (is_word(name, "content-length")) {
      sized = true;
      if (!read_size(value, 10, &r->remaining))
        give_up(r, "Content-Length is not a number");
    }
  }
  if (is_response && !sized)
    r->stage = UNTIL_CLOSE;
}

static http_part read_line(http_reader *r, http_span raw, http_span *span) {
  http_span line = without_cr(raw);
  if (r->stage == HEAD && (line.len || r->head.len)) {
    buf_add(&r->head, raw.bytes, raw.len + 1);
    if (!line.len) {
      begin_body(r);
      *span = (http_span){r->head.data, r->head.len};
      return HTTP_HEAD;
    }
  } else if (r->stage == CHUNK_SIZE) {
    if (read_size(trimmed(take_until(&line, ';')), 16, &r->remaining))
      r->stage = r->remaining ? CHUNK : TRAILERS;
    else
      give_up(r, "a chunk size is not a number");
  } else if (r->stage == CHUNK_END) {
    r->stage = CHUNK_SIZE;
    if (line.len)
      give_up(r, "a chunk is longer than its size");
  } else if (r->stage == TRAILERS) {
    buf_add(&r->head, raw.bytes, raw.len + 1);
    r->stage = line.len ? TRAILERS : BODY;
  }
  return HTTP_NEED_MORE;
}

static http_part read_body(http_reader *r, http_span *span) {
  if (r->stage == BODY && !r->remaining) {
    r->stage = HEAD;
    return HTTP_END;
  }
  span->bytes = line_reader_rest(&r->lines, &span->len);
  if (r->stage != UNTIL_CLOSE) {
    span->len = span->len < r->remaining ? span->len : (size_t)r->remaining;
    r->remaining -= span->len;
  }
  if (r->stage == CHUNK && !r->remaining)
    r->stage = CHUNK_END;
  if (!span->len)
    return HTTP_NEED_MORE;
  line_reader_skip(&r->lines, span->len);
  return HTTP_BODY;
}

static http_part refuse_head(http_reader *r, http_span line, http_span *span) {
  buf_add(&r->head, line.bytes, r->most_head + 1 - r->head.len);
  give_up(r, "a head is too long");
  *span = (http_span){r->head.data, r->head.len};
  return HTTP_HEAD;
}

http_part http_reader_next(http_reader *r, http_span *span) {
  while (r->stage != BROKEN) {
    if (r->stage != HEAD && r->stage != TRAILERS)
      buf_clear(&r->head);
    if (r->stage == BODY || r->stage == UNTIL_CLOSE || r->stage == CHUNK)
      return read_body(r, span);
    http_span line;
    bool whole = line_reader_next(&r->lines, &line.bytes, &line.len);
    if (!whole)
      line.bytes = line_reader_rest(&r->lines, &line.len);
    if (r->head.len + line.len + whole > r->most_head)
      return refuse_head(r, line, span);
    if (!whole)
      return HTTP_NEED_MORE;
    if (read_line(r, line, span) == HTTP_HEAD)
      return HTTP_HEAD;
  }
  *span = (http_span){r->problem, strlen(r->problem)};
  return HTTP_BROKEN;
}

bool http_reader_is_midway(const http_reader *r) {
  size_t held = 0;
  line_reader_rest(&r->lines, &held);
  return r->stage == HEAD ? held || r->head.len : r->stage != UNTIL_CLOSE;
}
