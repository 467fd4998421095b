/* The keywords that have no subschema and look at the value as a whole. */
#include <stdio.h>

#include "harness/base/text.h"
#include "harness/json/schema/equality.h"
#include "harness/json/schema/internal.h"
#include "harness/json/schema/number.h"

static bool has_type(const visit *v, const char *name) {
  const cJSON *value = v->value;
  switch (name[0]) {
  case 's':
    return cJSON_IsString(value);
  case 'o':
    return cJSON_IsObject(value);
  case 'a':
    return cJSON_IsArray(value);
  case 'b':
    return cJSON_IsBool(value);
  case 'i':
    return cJSON_IsRaw(value) && number_is_integer(value->valuestring, &v->run->budget);
  default:
    return text_is(name, "null") ? cJSON_IsNull(value) : cJSON_IsRaw(value);
  }
}

static schema_answer fail_quoting(const visit *v, const char *words, const cJSON *quoted) {
  buf text = {0};
  if (!v->run->quiet)
    json_print(&text, quoted);
  visit_fail(v, "%s%s", words, buf_text(&text));
  buf_free(&text);
  return SCHEMA_INVALID;
}

schema_answer apply_type(visit *v, const step *s) {
  json_each (name, s->value) {
    if (has_type(v, name->valuestring))
      return SCHEMA_VALID;
  }
  if (cJSON_IsString(s->value) && has_type(v, s->value->valuestring))
    return SCHEMA_VALID;
  return fail_quoting(v, "of type ", s->value);
}

schema_answer apply_const(visit *v, const step *s) {
  return equality_holds(s->value, v->value, &v->run->budget) ? SCHEMA_VALID
                                                             : fail_quoting(v, "", s->value);
}

schema_answer apply_enum(visit *v, const step *s) {
  json_each (option, s->value) {
    if (!budget_spend(&v->run->budget, 1) || equality_holds(option, v->value, &v->run->budget))
      return SCHEMA_VALID;
  }
  return fail_quoting(v, "one of ", s->value);
}

schema_answer apply_multiple_of(visit *v, const step *s) {
  return number_is_multiple(v->value->valuestring, s->value->valuestring, &v->run->budget)
             ? SCHEMA_VALID
             : fail_quoting(v, "a multiple of ", s->value);
}

schema_answer apply_bound(visit *v, const step *s) {
  static const char *const WORDS[2][2] = {{"at most ", "below "}, {"at least ", "above "}};
  bool is_lower = strstr(s->keyword->name, "inimum") != NULL;
  bool is_exclusive = s->keyword->name[0] == 'e';
  int order = number_compare(v->value->valuestring, s->value->valuestring, &v->run->budget);
  bool holds = order == 0 ? !is_exclusive : (order > 0) == is_lower;
  return holds ? SCHEMA_VALID : fail_quoting(v, WORDS[is_lower][is_exclusive], s->value);
}

/* The carried forms of U+0000 and of a lone surrogate also have one leading byte each. */
static size_t count_characters(const char *text, budget *b) {
  size_t count = 0;
  for (const char *at = budget_read(b, text) ? text : ""; *at; at++)
    count += (*at & 0xC0) != 0x80;
  return count;
}

schema_answer apply_size(visit *v, const step *s) {
  budget *b = &v->run->budget;
  bool is_lower = strncmp(s->keyword->name, "min", 3) == 0;
  bool is_text = cJSON_IsString(v->value);
  char size[24];
  snprintf(size, sizeof size, "%zu",
           is_text ? count_characters(v->value->valuestring, b) : v->size);
  int order = number_compare(size, s->value->valuestring, b);
  if (is_lower ? order >= 0 : order <= 0)
    return SCHEMA_VALID;
  const char *unit = cJSON_IsArray(v->value) ? "items" : "members";
  return visit_fail(v, "of at %s %s %s", is_lower ? "least" : "most", s->value->valuestring,
                    is_text ? "characters" : unit);
}

schema_answer apply_pattern(visit *v, const step *s) {
  schema_answer answer = pattern_search(s->pattern, v->value->valuestring, &v->run->budget);
  if (answer == SCHEMA_UNKNOWN)
    return visit_doubt(v, UNMATCHABLE, s->value->valuestring);
  return answer == SCHEMA_VALID ? answer : fail_quoting(v, "a match for ", s->value);
}
