#include "harness/io/http.h"
#include "tests/fuzz/fuzz.h"

static void add_head(buf *story, http_span head) {
  http_span name = http_take_line(&head);
  http_span value = {"", 0};
  do {
    buf_printf(story, "<%zu %zu>", name.len, value.len);
    buf_add(story, name.bytes, name.len);
    buf_add(story, value.bytes, value.len);
  } while (http_take_header(&head, &name, &value));
}

static void read_messages(buf *story, const char *bytes, size_t len, size_t step) {
  http_reader *reader = http_reader_new(len % 2 ? SIZE_MAX : 64);
  http_part part = HTTP_NEED_MORE;
  for (size_t at = 0; at < len && part != HTTP_BROKEN; at += step) {
    http_reader_feed(reader, bytes + at, step < len - at ? step : len - at);
    for (http_span span; part != HTTP_BROKEN && (part = http_reader_next(reader, &span));) {
      if (part == HTTP_HEAD)
        add_head(story, span);
      else if (part == HTTP_BODY)
        buf_add(story, span.bytes, span.len);
      else
        buf_printf(story, "<end %d>", part);
    }
  }
  http_reader_free(reader);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  return fuzz_splitting(read_messages, data, size);
}
