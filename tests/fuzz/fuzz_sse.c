#include "harness/io/sse.h"
#include "tests/fuzz/fuzz.h"

static void add_field(buf *story, const buf *field) {
  buf_printf(story, "<%zu>", field->len);
  buf_add(story, buf_text(field), field->len);
}

static void read_events(buf *story, const char *bytes, size_t len, size_t step) {
  sse_reader *reader = sse_reader_new();
  for (size_t at = 0; at < len; at += step) {
    sse_reader_feed(reader, bytes + at, step < len - at ? step : len - at);
    for (const sse_event *event; (event = sse_reader_next(reader));) {
      buf_printf(story, "<event %d %d>", event->has_data, event->has_id);
      add_field(story, &event->type);
      add_field(story, &event->data);
      add_field(story, &event->id);
      add_field(story, &event->retry);
    }
  }
  sse_reader_free(reader);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  return fuzz_splitting(read_events, data, size);
}
