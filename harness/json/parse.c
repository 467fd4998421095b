/* The strict scan: reads RFC 8259 text straight into a cJSON tree. */
#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "harness/base/text.h"
#include "harness/json/json.h"

typedef struct {
  const char *at;
  const char *end;
  int most_depth;
  buf scratch;
  json_error error;
} scanner;

static bool refuse(scanner *s, const char *reason) {
  s->error.reason = s->at == s->end ? "unexpected end of text" : reason;
  return false;
}

static int peek(const scanner *s) {
  return s->at < s->end ? (unsigned char)*s->at : -1;
}

static bool take(scanner *s, const char *word) {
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
  buf_clear(&s->scratch);
  buf_add(&s->scratch, start, (size_t)(s->at - start));
  return true;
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

/* U+0000 takes the two-byte form, which is how it is carried. */
static void add_point(buf *out, uint32_t point) {
  static const unsigned char lead[] = {0, 0xC0, 0xE0, 0xF0};
  int trailing = (point == 0 || point >= 0x80) + (point >= 0x800) + (point >= 0x10000);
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

static bool scan_string(scanner *s, buf *out) {
  if (!take(s, "\""))
    return refuse(s, "a string is expected");
  buf_clear(out);
  for (const char *run = s->at;;) {
    int byte = peek(s);
    if (byte == '"' || byte == '\\') {
      buf_add(out, run, (size_t)(s->at++ - run));
      if (byte == '"')
        return true;
      if (!scan_escape(s, out))
        return false;
      run = s->at;
      continue;
    }
    if (byte < ' ')
      return refuse(s, "a control character in a string is not escaped");
    size_t size = byte < 0x80 ? 1 : text_utf8_char(s->at, (size_t)(s->end - s->at), NULL);
    if (!size)
      return refuse(s, "invalid UTF-8");
    s->at += size;
  }
}

static cJSON *scan_value(scanner *s, int depth);

static bool scan_member(scanner *s, cJSON *parent, buf *key, int depth) {
  bool in_object = cJSON_IsObject(parent);
  if (in_object) {
    skip_space(s);
    if (!scan_string(s, key))
      return false;
    skip_space(s);
    if (!take(s, ":"))
      return refuse(s, "a colon is expected");
  }
  cJSON *value = scan_value(s, depth);
  return value && (in_object ? cJSON_AddItemToObject(parent, buf_text(key), value)
                             : cJSON_AddItemToArray(parent, value));
}

static cJSON *scan_members(scanner *s, cJSON *parent, const char *closer, int depth) {
  buf key = {0};
  bool ok = true;
  skip_space(s);
  if (depth > s->most_depth) {
    s->error.too_deep = true;
    ok = refuse(s, "nested too deeply");
  } else if (!take(s, closer)) {
    do
      ok = scan_member(s, parent, &key, depth);
    while (ok && take(s, ","));
    ok = ok && (take(s, closer) || refuse(s, "a comma or a closing bracket is expected"));
  }
  buf_free(&key);
  if (ok)
    return parent;
  cJSON_Delete(parent);
  return NULL;
}

static cJSON *scan_value(scanner *s, int depth) {
  cJSON *value = NULL;
  skip_space(s);
  if (peek(s) == '"')
    value = scan_string(s, &s->scratch) ? cJSON_CreateString(buf_text(&s->scratch)) : NULL;
  else if (peek(s) == '-' || isdigit(peek(s)))
    value = scan_number(s) ? cJSON_CreateRaw(buf_text(&s->scratch)) : NULL;
  else if (take(s, "{"))
    value = scan_members(s, cJSON_CreateObject(), "}", depth + 1);
  else if (take(s, "["))
    value = scan_members(s, cJSON_CreateArray(), "]", depth + 1);
  else if (take(s, "true"))
    value = cJSON_CreateTrue();
  else if (take(s, "false"))
    value = cJSON_CreateFalse();
  else if (take(s, "null"))
    value = cJSON_CreateNull();
  else
    refuse(s, "a value is expected");
  if (value)
    skip_space(s);
  return value;
}

cJSON *json_parse(const char *text, size_t len, json_error *error) {
  return json_parse_within(text, len, JSON_MAX_DEPTH, error);
}

cJSON *json_parse_within(const char *text, size_t len, int most_depth, json_error *error) {
  scanner s = {.at = text, .end = text + len, .most_depth = most_depth};
  cJSON *value = scan_value(&s, 0);
  if (value && s.at != s.end) {
    refuse(&s, "text follows the value");
    cJSON_Delete(value);
    value = NULL;
  }
  s.error.offset = (size_t)(s.at - text);
  if (error)
    *error = s.error;
  buf_free(&s.scratch);
  return value;
}
