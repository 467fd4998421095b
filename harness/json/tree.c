/* Building and reading trees. */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "harness/base/mem.h"
#include "harness/base/text.h"
#include "harness/json/json.h"

/* cJSON clears what it needs cleared, and calloc is much slower than malloc for small blocks. */
static void *allocate(size_t size) {
  return mem_resize(NULL, size);
}

void json_setup(void) {
  cJSON_InitHooks(&(cJSON_Hooks){.malloc_fn = allocate, .free_fn = free});
}

cJSON *json_new_string(const char *bytes, size_t len) {
  cJSON *value = cJSON_CreateNull();
  value->type = cJSON_String;
  value->valuestring = json_carry(bytes, len, NULL);
  return value;
}

cJSON *json_new_integer(int64_t value) {
  char digits[24];
  snprintf(digits, sizeof digits, "%" PRId64, value);
  return cJSON_CreateRaw(digits);
}

cJSON *json_get(const cJSON *object, const char *key) {
  return cJSON_GetObjectItemCaseSensitive(object, key);
}

const char *json_text(const cJSON *object, const char *key) {
  const char *text = cJSON_GetStringValue(json_get(object, key));
  return text ? text : "";
}

int64_t json_integer(const cJSON *object, const char *key) {
  const cJSON *value = json_get(object, key);
  return cJSON_IsRaw(value) ? strtoll(value->valuestring, NULL, 10) : 0;
}

bool json_flag(const cJSON *object, const char *key) {
  return cJSON_IsTrue(json_get(object, key));
}

bool json_text_is(const cJSON *object, const char *key, const char *text) {
  return text_is(json_text(object, key), text);
}

cJSON *json_set(cJSON *object, const char *key, cJSON *value) {
  cJSON_DeleteItemFromObjectCaseSensitive(object, key);
  cJSON_AddItemToObject(object, key, value);
  return value;
}

void json_set_text(cJSON *object, const char *key, const char *text) {
  json_set(object, key, json_new_string(text, strlen(text)));
}

void json_set_format(cJSON *object, const char *key, const char *format, ...) {
  buf text = {0};
  va_list args;
  va_start(args, format);
  buf_vprintf(&text, format, args);
  va_end(args);
  json_set_text(object, key, buf_text(&text));
  buf_free(&text);
}

void json_set_integer(cJSON *object, const char *key, int64_t value) {
  json_set(object, key, json_new_integer(value));
}

void json_set_flag(cJSON *object, const char *key, bool value) {
  json_set(object, key, cJSON_CreateBool(value));
}

cJSON *json_push(cJSON *array, cJSON *value) {
  cJSON_AddItemToArray(array, value);
  return value;
}
