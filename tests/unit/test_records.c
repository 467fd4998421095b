/* Lists, lookups, and structs to JSON and back. */
#include <string.h>

#include "harness/base/lookup.h"
#include "harness/json/record.h"
#include "tests/unit/unit.h"

enum { MANY = 1000 };

START_TEST(a_list_keeps_its_order_as_it_grows) {
  arena a = {0};
  texts list = {0};
  for (int i = 0; i < MANY; i++)
    list_add(&a, list, arena_format(&a, "%d", i));
  int place = 0;
  list_each (item, list)
    ck_assert_str_eq(item, arena_format(&a, "%d", place++));
  ck_assert_int_eq(place, MANY);
  arena_free(&a);
}

START_TEST(a_lookup_tells_the_parts_of_a_key_apart_beyond_its_size) {
  arena a = {0};
  lookup *l = lookup_new(&a, 1);
  for (int i = 0; i < MANY; i++)
    ck_assert(lookup_add(l, TEXTS(arena_format(&a, "%d", i), "x"), "other"));
  ck_assert(lookup_add(l, TEXTS("ab", "c"), "first"));
  ck_assert(lookup_add(l, TEXTS("a", "bc"), "second"));
  ck_assert(!lookup_add(l, TEXTS("ab", "c"), "third"));
  pointers found = lookup_all(l, TEXTS("ab", "c"));
  ck_assert_int_eq(found.count, 2);
  ck_assert_str_eq(found.items[1], "third");
  ck_assert_str_eq(lookup_first(l, TEXTS("a", "bc")), "second");
  ck_assert_ptr_null(lookup_first(l, TEXTS("abc")));
  arena_free(&a);
}

typedef struct node {
  const char *name;
  int64_t count;
  bool flag;
  texts words;
  LIST(struct node) children;
} node;

static const record_type node_type = RECORD_TYPE(
    node, {FIELD(node, name), .always = true}, {FIELD(node, count)}, {FIELD(node, flag)},
    {FIELD(node, words)}, {FIELD_OF(node, children, FIELD_RECORDS), .type = &node_type});

static const struct {
  const char *read, *written;
} examples[] = {
    {"{\"name\":\"a\\u0000b\",\"count\":9007199254740993,\"flag\":true,\"words\":[\"x\"],"
     "\"children\":[{\"name\":\"c\"}]}",
     NULL},
    {"{\"count\":0,\"flag\":false,\"words\":[],\"other\":1}", "{\"name\":\"\",\"words\":[]}"},
    {"{\"name\":1,\"count\":\"1\",\"flag\":\"true\",\"words\":\"x\",\"children\":7}",
     "{\"name\":\"\"}"},
};

START_TEST(a_record_keeps_what_fits_its_fields) {
  arena a = {0};
  node record = {0};
  const char *text = examples[_i].read;
  cJSON *json = json_parse(text, strlen(text), NULL);
  record_read(&a, &node_type, json, &record);
  cJSON_Delete(json);
  buf written = {0};
  json_print(&written, json_adopt(&a, record_write(&node_type, &record)));
  const char *actual = arena_take(&a, &written);
  ck_assert_str_eq(actual, examples[_i].written ? examples[_i].written : text);
  arena_free(&a);
}

void unit_add_tests(TCase *tests) {
  tcase_add_test(tests, a_list_keeps_its_order_as_it_grows);
  tcase_add_test(tests, a_lookup_tells_the_parts_of_a_key_apart_beyond_its_size);
  tcase_add_loop_test(tests, a_record_keeps_what_fits_its_fields, 0, COUNT(examples));
}
