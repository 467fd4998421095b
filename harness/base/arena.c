#include "harness/base/arena.h"

#include <stdlib.h>
#include <string.h>

#include "harness/base/mem.h"

/* Each is a block of its own, so that AddressSanitizer still sees an overrun. */
struct arena_item {
  struct arena_item *earlier;
  void (*release)(void *thing); /* if there is one, `bytes` hold the pointer to give it */
  max_align_t bytes[];
};

void *arena_alloc(arena *a, size_t size) {
  struct arena_item *item = mem_alloc(sizeof *item + size);
  item->earlier = a->latest;
  a->latest = item;
  return item->bytes;
}

void *arena_copy(arena *a, const void *bytes, size_t size) {
  return memcpy(arena_alloc(a, size), bytes, size);
}

const char *arena_take(arena *a, buf *text) {
  const char *copy = arena_copy(a, buf_text(text), text->len + 1);
  buf_free(text);
  return copy;
}

const char *arena_format(arena *a, const char *format, ...) {
  buf text = {0};
  va_list args;
  va_start(args, format);
  buf_vprintf(&text, format, args);
  va_end(args);
  return arena_take(a, &text);
}

void arena_adopt(arena *a, void *thing, void (*release)(void *thing)) {
  arena_copy(a, &thing, sizeof thing);
  a->latest->release = release;
}

void arena_free(arena *a) {
  while (a->latest) {
    struct arena_item *item = a->latest;
    a->latest = item->earlier;
    if (item->release)
      item->release(*(void **)item->bytes);
    free(item);
  }
}
