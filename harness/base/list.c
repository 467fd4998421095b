#include "harness/base/list.h"

#include <string.h>

#include "harness/base/text.h"

/* The room is the count rounded up to a power of two, and so need not be kept. */
void *list_grow(arena *a, void *items, size_t count) {
  if (count & (count - 1))
    return items;
  void *larger = arena_alloc(a, (count ? 2 * count : 1) * sizeof(void *));
  return count ? memcpy(larger, items, count * sizeof(void *)) : larger;
}

bool texts_has(texts list, const char *text) {
  list_each (item, list) {
    if (text_is(item, text))
      return true;
  }
  return false;
}

bool texts_are(texts list, texts other) {
  for (size_t i = 0; i < list.count && i < other.count; i++) {
    if (!text_is(list.items[i], other.items[i]))
      return false;
  }
  return list.count == other.count;
}

void texts_merge(arena *a, texts *list, texts more) {
  list_each (text, more) {
    if (!texts_has(*list, text))
      list_add(a, *list, text);
  }
}

void texts_split(arena *a, texts *list, const char *text, char separator) {
  do {
    int len = (int)strcspn(text, (char[]){separator, '\0'});
    list_add(a, *list, arena_format(a, "%.*s", len, text));
    text += len;
  } while (*text++);
}

void texts_join(buf *out, texts list, const char *separator, const char *last_separator) {
  for (size_t i = 0; i < list.count; i++) {
    buf_puts(out, i == 0 ? "" : i + 1 < list.count ? separator : last_separator);
    buf_puts(out, list.items[i]);
  }
}
