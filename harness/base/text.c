#include "harness/base/text.h"

#include <openssl/evp.h>
#include <string.h>

size_t text_utf8_char(const char *bytes, size_t len, uint32_t *point) {
  static const uint32_t smallest[] = {0, 0, 0x80, 0x800, 0x10000};
  const unsigned char *at = (const unsigned char *)bytes;
  if (!len || (at[0] & 0xC0) == 0x80 || at[0] >= 0xF8)
    return 0;
  size_t size = 1 + (size_t)(at[0] >= 0xC0) + (size_t)(at[0] >= 0xE0) + (size_t)(at[0] >= 0xF0);
  if (size > len)
    return 0;
  uint32_t value = size == 1 ? at[0] : at[0] & (0x7FU >> size);
  for (size_t i = 1; i < size; i++) {
    if ((at[i] & 0xC0) != 0x80)
      return 0;
    value = value << 6 | (at[i] & 0x3FU);
  }
  if (value < smallest[size] || value > 0x10FFFF || (value >= 0xD800 && value <= 0xDFFF))
    return 0;
  if (point)
    *point = value;
  return size;
}

bool text_is_utf8(const char *bytes, size_t len) {
  for (size_t at = 0, size = 0; at < len; at += size) {
    size = (unsigned char)bytes[at] < 0x80 ? 1 : text_utf8_char(bytes + at, len - at, NULL);
    if (!size)
      return false;
  }
  return true;
}

static bool acts_on_display(uint32_t point) {
  return point < 0x20 || (point >= 0x7F && point <= 0x9F) || (point >= 0x2028 && point <= 0x202E) ||
         (point >= 0x2066 && point <= 0x2069) || point == 0xFEFF || point == 0xFFFE ||
         point == 0xFFFF;
}

void text_add_printable(buf *out, const char *bytes, size_t len) {
  for (size_t at = 0; at < len;) {
    uint32_t point = 0;
    size_t size = text_utf8_char(bytes + at, len - at, &point);
    if (!size)
      buf_printf(out, "\\x%02x", (unsigned char)bytes[at]);
    else if (point == '\n' || point == '\r' || point == '\t')
      buf_puts(out, point == '\n' ? "\\n" : point == '\r' ? "\\r" : "\\t");
    else if (acts_on_display(point))
      buf_printf(out, "\\u%04x", (unsigned)point);
    else
      buf_add(out, bytes + at, size);
    at += size ? size : 1;
  }
}

bool text_is_printable(const char *text) {
  buf shown = {0};
  text_add_printable(&shown, text, strlen(text));
  bool is_same = text_is(buf_text(&shown), text);
  buf_free(&shown);
  return is_same;
}

void text_add_shell_word(buf *out, const char *word) {
  static const char plain[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz"
                              "0123456789_-+./:,@%";
  if (*word && !word[strspn(word, plain)]) {
    buf_puts(out, word);
    return;
  }
  if (text_is_printable(word)) {
    buf_putc(out, '\'');
    text_add_replaced(out, word, "'", "'\\''");
  } else {
    /* Reports escape what is not printable, so only dollar quoting survives being pasted. */
    buf_puts(out, "$'");
    for (const unsigned char *at = (const unsigned char *)word; *at; at++)
      buf_printf(out, *at < ' ' || *at > '~' || *at == '\'' || *at == '\\' ? "\\%03o" : "%c", *at);
  }
  buf_putc(out, '\'');
}

void text_add_replaced(buf *out, const char *text, const char *from, const char *to) {
  for (const char *hit = strstr(text, from); hit; hit = strstr(text, from)) {
    buf_add(out, text, (size_t)(hit - text));
    buf_puts(out, to);
    text = hit + strlen(from);
  }
  buf_puts(out, text);
}

void text_add_base64(buf *out, const char *bytes, size_t len) {
  enum { GROUPS = 1024, STEP = 3 * GROUPS };
  unsigned char block[4 * GROUPS + 1];
  for (size_t at = 0; at < len; at += STEP) {
    int take = len - at < STEP ? (int)(len - at) : STEP;
    buf_add(out, block, (size_t)EVP_EncodeBlock(block, (const unsigned char *)bytes + at, take));
  }
}

char *text_format(const char *format, ...) {
  buf out = {0};
  va_list args;
  va_start(args, format);
  buf_vprintf(&out, format, args);
  va_end(args);
  return buf_take(&out);
}
