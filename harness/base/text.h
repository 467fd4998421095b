/* Text helpers. Results are appended to a buffer that the caller owns. */
#ifndef MCPSPAR_TEXT_H
#define MCPSPAR_TEXT_H

#include <stdbool.h>
#include <stdint.h>

#include "harness/base/buf.h"

/* The length of the well-formed UTF-8 character at `bytes`, or 0. `point` may be NULL. */
size_t text_utf8_char(const char *bytes, size_t len, uint32_t *point);
bool text_is_utf8(const char *bytes, size_t len);

/* One line that is inert in a terminal, in XML and in TAP: controls, line breaks, direction
 * overrides and invalid bytes become backslash escapes. */
void text_add_printable(buf *out, const char *bytes, size_t len);
/* Whether that would leave the text as it is. */
bool text_is_printable(const char *text);

/* One word that a POSIX shell reads back as `word`. */
void text_add_shell_word(buf *out, const char *word);

void text_add_replaced(buf *out, const char *text, const char *from, const char *to);
void text_add_base64(buf *out, const char *bytes, size_t len);

/* Text that is absent is NULL, and these take it for "". */
static inline const char *text_or_empty(const char *text) {
  return text ? text : "";
}

static inline bool text_has_any(const char *text) {
  return text && *text;
}

static inline bool text_is(const char *text, const char *other) {
  return __builtin_strcmp(text_or_empty(text), text_or_empty(other)) == 0;
}

/* The caller frees the result. */
PRINTF_LIKE(1) char *text_format(const char *format, ...);

#endif
