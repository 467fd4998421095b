/* Changes one value in a line of JSON, also inside a string that holds JSON. Changes to bytes
 * seldom leave JSON that gets past the parser, to the code behind it. */
#ifndef MCPSPAR_FUZZ_MUTATE_JSON_H
#define MCPSPAR_FUZZ_MUTATE_JSON_H

#include "harness/json/json.h"
#include "tests/chance.h"
#include "tests/fuzz/fuzz.h"

size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t most);
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t most, unsigned seed);

static bool mutate_span(chance *c, buf *out, const char *text, size_t from, size_t to, size_t len);

static cJSON *odd_value(chance *c) {
  const char *text = CHANCE_OF(c, "null", "true", "false", "0", "-1", "1.5", "1e400", "\"\"",
                               "\"%\\u0000\"", "9007199254740993", "[]", "[null]", "[[]]", "[{}]",
                               "[\"a\",1]", "{}", "{\"a\":null}", "{\"\":{}}");
  return json_parse(text, strlen(text), NULL);
}

static cJSON *mutated_string(chance *c, const char *text) {
  const char *first = strchr(text, '{');
  const char *last = strrchr(text, '}');
  buf out = {0};
  bool holds_json = first && last > first &&
                    mutate_span(c, &out, text, first - text, last + 1 - text, strlen(text));
  cJSON *string = holds_json ? json_new_string(out.data, out.len) : NULL;
  buf_free(&out);
  return string;
}

/* The largest member is the likeliest, since it has most to change. */
static cJSON *pick_member(chance *c, const cJSON *parent) {
  cJSON *picked = NULL;
  buf all = {0};
  json_each (member, parent) {
    size_t before = all.len;
    json_print(&all, member);
    buf_puts(&all, "        ");
    picked = chance_below(c, all.len) >= before ? member : picked;
  }
  buf_free(&all);
  return picked;
}

static void mutate_tree(chance *c, cJSON *parent) {
  cJSON *member = pick_member(c, parent);
  bool goes_deeper = member && chance_below(c, 5);
  if (goes_deeper && member->child) {
    mutate_tree(c, member);
  } else if (member) {
    cJSON *other =
        goes_deeper && cJSON_IsString(member) ? mutated_string(c, member->valuestring) : NULL;
    if (!other && chance_below(c, 6))
      other = odd_value(c);
    if (other && member->string)
      cJSON_AddItemToObject(parent, member->string, other);
    else if (other)
      json_push(parent, other);
    cJSON_Delete(cJSON_DetachItemViaPointer(parent, member));
  }
}

/* Writes the text with the JSON between `from` and `to` changed. False if that is not JSON. */
static bool mutate_span(chance *c, buf *out, const char *text, size_t from, size_t to, size_t len) {
  cJSON *value = json_parse(text + from, to - from, NULL);
  if (!value)
    return false;
  mutate_tree(c, value);
  buf_add(out, text, from);
  json_print(out, value);
  buf_add(out, text + to, len - to);
  cJSON_Delete(value);
  return true;
}

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t most, unsigned seed) {
  json_setup();
  chance c = {seed};
  size_t from = chance_below(&c, size + 1);
  size_t to = from;
  while (from && data[from - 1] != '\n')
    from--;
  while (to < size && data[to] != '\n')
    to++;
  buf out = {0};
  if (chance_below(&c, 4) && mutate_span(&c, &out, (const char *)data, from, to, size) &&
      out.len <= most)
    memcpy(data, out.data, size = out.len);
  else
    size = LLVMFuzzerMutate(data, size, most);
  buf_free(&out);
  return size;
}

#endif
