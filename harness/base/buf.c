#include "harness/base/buf.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "harness/base/mem.h"

static void reserve(buf *b, size_t extra) {
  size_t needed = b->len + extra + 1;
  if (b->data && needed <= b->capacity)
    return;
  b->capacity = needed > b->capacity * 2 ? needed + 32 : b->capacity * 2;
  b->data = mem_resize(b->data, b->capacity);
}

void buf_add(buf *b, const void *bytes, size_t len) {
  reserve(b, len);
  if (len)
    memcpy(b->data + b->len, bytes, len);
  b->len += len;
  b->data[b->len] = '\0';
}

void buf_puts(buf *b, const char *text) {
  if (text)
    buf_add(b, text, strlen(text));
}

void buf_putc(buf *b, char byte) {
  buf_add(b, &byte, 1);
}

void buf_vprintf(buf *b, const char *format, va_list args) {
  va_list measure;
  va_copy(measure, args);
  int len = vsnprintf(NULL, 0, format, measure);
  va_end(measure);
  if (len < 0)
    return;
  reserve(b, (size_t)len);
  vsnprintf(b->data + b->len, (size_t)len + 1, format, args);
  b->len += (size_t)len;
}

void buf_printf(buf *b, const char *format, ...) {
  va_list args;
  va_start(args, format);
  buf_vprintf(b, format, args);
  va_end(args);
}

const char *buf_text(const buf *b) {
  return b->data ? b->data : "";
}

void buf_drop_front(buf *b, size_t len) {
  if (!len)
    return;
  memmove(b->data, b->data + len, b->len - len + 1);
  b->len -= len;
}

void buf_clear(buf *b) {
  b->len = 0;
  if (b->data)
    b->data[0] = '\0';
}

char *buf_take(buf *b) {
  char *data = b->data ? b->data : mem_strdup("");
  *b = (buf){0};
  return data;
}

void buf_free(buf *b) {
  free(b->data);
  *b = (buf){0};
}
