/* The carried form of strings, and printing trees that hold it. */
#include <stdlib.h>
#include <string.h>

#include "harness/base/mem.h"
#include "harness/base/text.h"
#include "harness/base/word.h"
#include "harness/json/json.h"

#define CARRIED_NUL "\xC0\x80"

static bool is_surrogate(const char *bytes, size_t len) {
  const unsigned char *at = (const unsigned char *)bytes;
  return len >= 3 && at[0] == 0xED && (at[1] & 0xE0) == 0xA0 && (at[2] & 0xC0) == 0x80;
}

static bool add_carried(buf *out, const char *bytes, size_t len) {
  bool whole = true;
  size_t run = 0;
  for (size_t at = 0; at < len;) {
    size_t size =
        is_surrogate(bytes + at, len - at) ? 3 : text_utf8_char(bytes + at, len - at, NULL);
    if (size && bytes[at]) {
      at += size;
      continue;
    }
    buf_add(out, bytes + run, at - run);
    if (size)
      buf_puts(out, CARRIED_NUL);
    else
      buf_printf(out, "\\x%02x", (unsigned char)bytes[at]);
    whole = whole && size;
    run = ++at;
  }
  buf_add(out, bytes + run, len - run);
  return whole;
}

bool json_is_ascii(const char *bytes, size_t len) {
  size_t at = 0;
  while (len - at >= WORD_BYTES && !word_has_byte_outside(word_at(bytes + at), 1))
    at += WORD_BYTES;
  while (at < len && (signed char)bytes[at] > 0)
    at++;
  return at == len;
}

char *json_carry(const char *bytes, size_t len, bool *is_whole) {
  if (json_is_ascii(bytes, len)) {
    char *copy = mem_resize(NULL, len + 1);
    copy[len] = '\0';
    return len ? memcpy(copy, bytes, len) : copy;
  }
  buf carried = {0};
  if (!add_carried(&carried, bytes, len) && is_whole)
    *is_whole = false;
  return buf_take(&carried);
}

void json_add_uncarried(buf *out, const char *carried) {
  for (const char *nul = strstr(carried, CARRIED_NUL); nul; nul = strstr(carried, CARRIED_NUL)) {
    buf_add(out, carried, (size_t)(nul - carried));
    buf_putc(out, '\0');
    carried = nul + 2;
  }
  buf_puts(out, carried);
}

/* cJSON passes the carried bytes through, so they become escapes afterwards. */
static void add_printed(buf *out, char *printed) {
  const char *end = printed + strlen(printed);
  for (const char *at = printed; at < end;) {
    size_t plain = strcspn(at, "\xC0\xED");
    buf_add(out, at, plain);
    at += plain;
    if (*at == '\xC0') {
      buf_puts(out, "\\u0000");
      at += 2;
    } else if (is_surrogate(at, (size_t)(end - at))) {
      buf_printf(out, "\\u%04x",
                 0xD000U | ((unsigned)at[1] & 0x3FU) << 6 | ((unsigned)at[2] & 0x3FU));
      at += 3;
    } else if (*at) {
      buf_putc(out, *at++);
    }
  }
  free(printed);
}

void json_print(buf *out, const cJSON *value) {
  add_printed(out, cJSON_PrintUnformatted(value));
}

void json_print_pretty(buf *out, const cJSON *value) {
  add_printed(out, cJSON_Print(value));
  buf_putc(out, '\n');
}
