/* Exact JSON on cJSON trees.
 *
 * cJSON's own reader accepts text that is not JSON, rounds numbers and cuts strings at U+0000, and
 * each of those would give a wrong verdict. Trees made here differ from plain ones in two ways:
 *
 * - A number is a cJSON_Raw node that holds its text.
 * - Strings and keys are "carried": U+0000 is the bytes C0 80, and a lone surrogate is its
 *   three-byte form. json_print and json_add_uncarried undo that.
 *
 * The caller owns a returned tree and ends it with cJSON_Delete. Getters lend. Setters take over
 * the value they are given. */
#ifndef MCPSPAR_JSON_H
#define MCPSPAR_JSON_H

#include <cJSON.h>
#include <stdbool.h>
#include <stdint.h>

#include "harness/base/buf.h"
#include "harness/json/scan.h"

/* Routes cJSON's allocations through mem.h, so that no constructor returns NULL. */
void json_setup(void);

/* RFC 8259 and nothing more. Repeated keys are all kept. `error` may be NULL. */
cJSON *json_parse(const char *text, size_t len, json_error *error);

void json_print(buf *out, const cJSON *value);
void json_print_pretty(buf *out, const cJSON *value);

/* Whether it is ASCII without a NUL, and so is carried as it is. */
bool json_is_ascii(const char *bytes, size_t len);
/* A new string, which the caller owns. What is no character is written as \xNN, and clears
 * `is_whole` unless that is NULL. */
char *json_carry(const char *bytes, size_t len, bool *is_whole);
void json_add_uncarried(buf *out, const char *carried);

cJSON *json_new_string(const char *bytes, size_t len);
cJSON *json_new_integer(int64_t value);

#define json_each(item, parent)                                                                    \
  for (cJSON *item = json_first(parent); (item); (item) = (item)->next) // NOLINT(*-parentheses)

/* Getters accept NULL, and give NULL, "", 0 or false for what is absent or of another type. */
static inline cJSON *json_first(const cJSON *parent) {
  return parent ? parent->child : NULL;
}
cJSON *json_get(const cJSON *object, const char *key);
const char *json_text(const cJSON *object, const char *key);
int64_t json_integer(const cJSON *object, const char *key);
bool json_flag(const cJSON *object, const char *key);
bool json_text_is(const cJSON *object, const char *key, const char *text);

/* Setters replace a member of the same name. json_set returns `value`, now lent. */
cJSON *json_set(cJSON *object, const char *key, cJSON *value);
void json_set_text(cJSON *object, const char *key, const char *text);
PRINTF_LIKE(3) void json_set_format(cJSON *object, const char *key, const char *format, ...);
void json_set_integer(cJSON *object, const char *key, int64_t value);
void json_set_flag(cJSON *object, const char *key, bool value);

cJSON *json_push(cJSON *array, cJSON *value);

#endif
