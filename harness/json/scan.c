/* The strict scan of RFC 8259 text. */
#include "harness/json/scan.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "harness/base/text.h"
#include "harness/base/word.h"

typedef struct {
  const char *at;
  const char *end;
  json_listener listener;
  json_error error;
} scanner;

static bool refuse(scanner *s, const char *reason) {
  s->error.reason = s->at == s->end ? "unexpected end of text" : reason;
  return false;
}

static bool tell(const scanner *s, json_token token, const char *bytes, size_t len) {
  s->listener.hear(s->listener.context, token, bytes, len);
  return true;
}

static int peek(const scanner *s) {
  return s->at < s->end ? (unsigned char)*s->at : -1;
}

static inline bool take(scanner *s, const char *word) {
  size_t len = strlen(word);
  if ((size_t)(s->end - s->at) < len || memcmp(s->at, word, len) != 0)
    return false;
  s->at += len;
  return true;
}

static void skip_space(scanner *s) {
  while (peek(s) == ' ' || peek(s) == '\n' || peek(s) == '\r' || peek(s) == '\t')
    s->at++;
}

static bool scan_digits(scanner *s) {
  if (!isdigit(peek(s)))
    return refuse(s, "a digit is missing");
  while (isdigit(peek(s)))
    s->at++;
  return true;
}

static bool scan_number(scanner *s) {
  const char *start = s->at;
  take(s, "-");
  if (!take(s, "0") && !scan_digits(s))
    return false;
  if (take(s, ".") && !scan_digits(s))
    return false;
  if (take(s, "e") || take(s, "E")) {
    if (!take(s, "+"))
      take(s, "-");
    if (!scan_digits(s))
      return false;
  }
  return tell(s, JSON_NUMBER, start, (size_t)(s->at - start));
}

static bool scan_hex4(scanner *s, uint32_t *unit) {
  char digits[5] = {0};
  for (int i = 0; i < 4; i++) {
    if (!isxdigit(peek(s)))
      return refuse(s, "a \\u escape needs four hex digits");
    digits[i] = *s->at++;
  }
  *unit = (uint32_t)strtoul(digits, NULL, 16);
  return true;
}

/* A lone surrogate takes the three-byte form. */
static void add_point(buf *out, uint32_t point) {
  static const unsigned char lead[] = {0, 0xC0, 0xE0, 0xF0};
  int trailing = (point >= 0x80) + (point >= 0x800) + (point >= 0x10000);
  buf_putc(out, (char)(lead[trailing] | point >> (6 * trailing)));
  while (trailing--)
    buf_putc(out, (char)(0x80 | (point >> (6 * trailing) & 0x3F)));
}

static bool scan_escape(scanner *s, buf *out) {
  static const char names[] = "\"\\/bfnrt";
  static const char meanings[] = "\"\\/\b\f\n\r\t";
  const char *name = peek(s) > 0 ? strchr(names, peek(s)) : NULL;
  if (name) {
    s->at++;
    buf_putc(out, meanings[name - names]);
    return true;
  }
  uint32_t point = 0;
  if (!take(s, "u"))
    return refuse(s, "unknown escape");
  if (!scan_hex4(s, &point))
    return false;
  const char *after = s->at;
  uint32_t low = 0;
  if ((point & 0xFC00) == 0xD800 && take(s, "\\u") && scan_hex4(s, &low) &&
      (low & 0xFC00) == 0xDC00)
    point = 0x10000 + ((point & 0x3FF) << 10) + (low & 0x3FF);
  else
    s->at = after;
  add_point(out, point);
  return true;
}

static bool is_plain(unsigned char byte) {
  return byte >= ' ' && byte < 0x80 && byte != '"' && byte != '\\';
}

static bool are_plain(uint64_t word) {
  return !word_has_byte_outside(word, ' ') && !word_has_byte_outside(word ^ IN_EACH_BYTE('"'), 1) &&
         !word_has_byte_outside(word ^ IN_EACH_BYTE('\\'), 1);
}

static const char *skip_plain(const char *at, const char *end) {
  while (end - at >= WORD_BYTES && are_plain(word_at(at)))
    at += WORD_BYTES;
  while (at < end && is_plain((unsigned char)*at))
    at++;
  return at;
}

/* A string without escapes, as most are, is not copied. */
static bool scan_string(scanner *s) {
  if (!take(s, "\""))
    return refuse(s, "a string is expected");
  buf *unescaped = s->listener.scratch;
  unescaped->len = 0;
  const char *run = s->at;
  for (;;) {
    const char *at = skip_plain(s->at, s->end);
    s->at = at;
    if (take(s, "\""))
      break;
    if (take(s, "\\")) {
      buf_add(unescaped, run, (size_t)(at - run));
      /* The escape of a quote, as a transcript has many, is the start of the next run. */
      run = s->at;
      if (take(s, "\""))
        continue;
      if (!scan_escape(s, unescaped))
        return false;
      run = s->at;
      continue;
    }
    if (peek(s) < ' ')
      return refuse(s, "a control character in a string is not escaped");
    size_t size = text_utf8_char(at, (size_t)(s->end - at), NULL);
    if (!size)
      return refuse(s, "invalid UTF-8");
    s->at += size;
  }
  size_t len = (size_t)(s->at - 1 - run);
  if (!unescaped->len)
    return tell(s, JSON_STRING, run, len);
  buf_add(unescaped, run, len);
  return tell(s, JSON_STRING, unescaped->data, unescaped->len);
}

static bool scan_value(scanner *s, int depth);

static bool scan_member(scanner *s, int depth) {
  skip_space(s);
  if (!scan_string(s))
    return false;
  skip_space(s);
  if (!take(s, ":"))
    return refuse(s, "a colon is expected");
  return scan_value(s, depth) && tell(s, JSON_MEMBER, NULL, 0);
}

static bool scan_container(scanner *s, json_token kind, int depth) {
  int closer = kind == JSON_OBJECT ? '}' : ']';
  skip_space(s);
  if (depth > s->listener.most_depth) {
    s->error.too_deep = true;
    return refuse(s, "nested too deeply");
  }
  bool has_more = peek(s) != closer;
  tell(s, kind, NULL, has_more);
  for (size_t position = 1; has_more; position++, has_more = take(s, ",")) {
    if (kind == JSON_OBJECT ? !scan_member(s, depth)
                            : !(scan_value(s, depth) && tell(s, JSON_ITEM, NULL, position)))
      return false;
  }
  if (peek(s) != closer)
    return refuse(s, "a comma or a closing bracket is expected");
  s->at++;
  return true;
}

static bool scan_bare_value(scanner *s, int depth) {
  if (peek(s) == '"')
    return scan_string(s);
  if (take(s, "{"))
    return scan_container(s, JSON_OBJECT, depth + 1);
  if (take(s, "["))
    return scan_container(s, JSON_ARRAY, depth + 1);
  if (take(s, "true"))
    return tell(s, JSON_TRUE, NULL, 0);
  if (take(s, "false"))
    return tell(s, JSON_FALSE, NULL, 0);
  if (take(s, "null"))
    return tell(s, JSON_NULL, NULL, 0);
  return peek(s) == '-' || isdigit(peek(s)) ? scan_number(s) : refuse(s, "a value is expected");
}

static bool scan_value(scanner *s, int depth) {
  skip_space(s);
  if (!scan_bare_value(s, depth))
    return false;
  skip_space(s);
  return true;
}

bool json_scan(const char *text, size_t len, json_listener listener, json_error *error) {
  scanner s = {.at = text, .end = text + len, .listener = listener};
  bool ok = scan_value(&s, 0) && (s.at == s.end || refuse(&s, "text follows the value"));
  s.error.offset = (size_t)(s.at - text);
  if (error)
    *error = s.error;
  return ok;
}
