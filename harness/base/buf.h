/* A growable run of bytes, always followed by a NUL. `buf b = {0}` is empty and ready; its owner
 * ends it with buf_free or buf_take. */
#ifndef MCPSPAR_BUF_H
#define MCPSPAR_BUF_H

#include <stdarg.h>
#include <stddef.h>

#define PRINTF_LIKE(position) __attribute__((format(printf, position, (position) + 1)))

typedef struct {
  char *data;
  size_t len;
  size_t capacity;
} buf;

void buf_add(buf *b, const void *bytes, size_t len);
/* NULL adds nothing. */
void buf_puts(buf *b, const char *text);
void buf_putc(buf *b, char byte);
PRINTF_LIKE(2) void buf_printf(buf *b, const char *format, ...);
__attribute__((format(printf, 2, 0))) void buf_vprintf(buf *b, const char *format, va_list args);

/* Never NULL; valid until the buffer next changes. */
const char *buf_text(const buf *b);
void buf_drop_front(buf *b, size_t len);
void buf_clear(buf *b);

/* Hands the bytes to the caller, who frees them, and leaves the buffer empty. */
char *buf_take(buf *b);
void buf_free(buf *b);

#endif
