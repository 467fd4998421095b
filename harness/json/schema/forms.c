/* What makes a schema valid: the form of each keyword's value. */
#include "harness/base/text.h"
#include "harness/json/schema/equality.h"
#include "harness/json/schema/internal.h"
#include "harness/json/schema/number.h"

#define NAME_START "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz_"

static bool is_type_name(const cJSON *value) {
  static const char *const NAMES[] = {"null",   "boolean", "object", "array",
                                      "number", "integer", "string"};
  for (size_t i = 0; cJSON_IsString(value) && i < sizeof NAMES / sizeof *NAMES; i++) {
    if (text_is(value->valuestring, NAMES[i]))
      return true;
  }
  return false;
}

static bool is_text(const cJSON *value) {
  return cJSON_IsString(value);
}

static bool is_set_of(const cJSON *value, bool (*fits)(const cJSON *), budget *b) {
  json_each (item, value) {
    if (!fits(item))
      return false;
  }
  return cJSON_IsArray(value) && !equality_has_repeats(value, b);
}

static bool is_anchor(const char *name) {
  return name && strspn(name, NAME_START) && !name[strspn(name, NAME_START "0123456789-.")];
}

static bool is_id(const char *uri) {
  return uri && strcspn(uri, "#") + 1 >= strlen(uri);
}

static bool is_count(const cJSON *value, budget *b) {
  return cJSON_IsRaw(value) && number_is_integer(value->valuestring, b) &&
         number_compare(value->valuestring, "0", b) >= 0;
}

static const char *unless(bool holds, const char *words) {
  return holds ? NULL : words;
}

const char *form_lacking(form wanted, const cJSON *value, budget *b) {
  bool is_schema = cJSON_IsObject(value) || cJSON_IsBool(value);
  bool is_filled = cJSON_IsArray(value) && value->child;
  switch (wanted) {
  case FORM_ANY:
    return NULL;
  case FORM_FLAG:
    return unless(cJSON_IsBool(value), "a boolean");
  case FORM_TEXT:
  case FORM_REFERENCE:
  case FORM_PATTERN:
    return unless(is_text(value), "a string");
  case FORM_LIST:
    return unless(cJSON_IsArray(value), "an array");
  case FORM_NUMBER:
    return unless(cJSON_IsRaw(value), "a number");
  case FORM_POSITIVE:
    return unless(cJSON_IsRaw(value) && number_compare(value->valuestring, "0", b) > 0,
                  "a number above 0");
  case FORM_COUNT:
    return unless(is_count(value, b), "an integer of 0 or more");
  case FORM_TYPES:
    return unless(is_type_name(value) || (is_filled && is_set_of(value, is_type_name, b)),
                  "the name of a JSON type, or an array of different ones");
  case FORM_NAMES:
    return unless(is_set_of(value, is_text, b), "an array of different strings");
  case FORM_ID:
    return unless(is_id(cJSON_GetStringValue(value)), "a URI without a fragment");
  case FORM_ANCHOR:
    return unless(is_anchor(cJSON_GetStringValue(value)), "a plain name");
  case FORM_SCHEMA:
    return unless(is_schema, "a schema, which is an object or a boolean");
  case FORM_SCHEMAS:
    return unless(is_filled, "an array of one or more schemas");
  case FORM_SCHEMA_OR_SCHEMAS:
    return unless(is_schema || is_filled, "a schema, or an array of one or more");
  case FORM_SCHEMA_OR_NAMES:
    return unless(is_schema || is_set_of(value, is_text, b),
                  "a schema, or an array of different strings");
  }
  return NULL;
}
