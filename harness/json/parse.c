/* Builds a cJSON tree from the strict scan. */
#include "harness/json/json.h"

/* The values under way are a list of siblings, latest first, which one cJSON_Delete ends. */
static cJSON *pop(cJSON **stack) {
  cJSON *top = *stack;
  *stack = top->next;
  top->next = NULL;
  return top;
}

static cJSON *new_value(json_token token, const char *bytes, size_t len) {
  switch (token) {
  case JSON_OBJECT:
    return cJSON_CreateObject();
  case JSON_ARRAY:
    return cJSON_CreateArray();
  case JSON_STRING:
  case JSON_NUMBER: {
    cJSON *value = json_new_string(bytes, len);
    value->type = token == JSON_NUMBER ? cJSON_Raw : cJSON_String;
    return value;
  }
  default:
    return token == JSON_NULL ? cJSON_CreateNull() : cJSON_CreateBool(token == JSON_TRUE);
  }
}

static void build(void *context, json_token token, const char *bytes, size_t len) {
  cJSON **stack = context;
  if (token != JSON_ITEM && token != JSON_MEMBER) {
    cJSON *value = new_value(token, bytes, len);
    value->next = *stack;
    *stack = value;
    return;
  }
  cJSON *value = pop(stack);
  if (token == JSON_MEMBER) {
    cJSON *key = pop(stack);
    value->string = key->valuestring;
    key->valuestring = NULL;
    cJSON_Delete(key);
  }
  json_push(*stack, value);
}

cJSON *json_parse(const char *text, size_t len, json_error *error) {
  cJSON *stack = NULL;
  buf scratch = {0};
  if (!json_scan(text, len, (json_listener){build, &stack, &scratch, JSON_MAX_DEPTH}, error)) {
    cJSON_Delete(stack);
    stack = NULL;
  }
  buf_free(&scratch);
  return stack;
}
