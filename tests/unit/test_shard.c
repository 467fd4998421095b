/* Shards have to add up to the whole, for any matrix. */
#include <stdlib.h>

#include "harness/run/shard.h"
#include "tests/chance.h"
#include "tests/unit/unit.h"

enum { MOST_RUNS = 40, MOST_SHARDS = 7 };

/* Some rows have their verdict already, and are not played. */
static cJSON *new_matrix(chance *c, int runs, int attempts) {
  cJSON *results = cJSON_CreateObject();
  cJSON *rows = json_list(results, "scenarios");
  for (int run = 0; run < runs; run++) {
    bool is_settled = !chance_below(c, 4);
    for (int attempt = 1; attempt <= attempts; attempt++) {
      cJSON *row = json_push(rows, cJSON_CreateObject());
      json_set_integer(row, "run", run);
      json_set_integer(row, "attempt", attempt);
      if (is_settled)
        json_set_text(row, "verdict", "not-applicable");
    }
  }
  return results;
}

static void try_matrix(chance c) {
  int runs = (int)chance_below(&c, MOST_RUNS);
  int attempts = 1 + (int)chance_below(&c, 3);
  int count = 1 + (int)chance_below(&c, MOST_SHARDS);
  cJSON *whole = new_matrix(&c, runs, attempts);
  int owner[MOST_RUNS] = {0};
  int played[MOST_SHARDS + 1] = {0};
  int rows = 0;
  for (int index = 1; index <= count; index++) {
    cJSON *part = cJSON_Duplicate(whole, true);
    cJSON *left_out = cJSON_CreateArray();
    shard_keep((shard){index, count}, &(scope){.role = "server"}, part, left_out);
    json_each (row, json_get(part, "scenarios")) {
      int *earlier = &owner[json_integer(row, "run")];
      ck_assert(!*earlier || *earlier == index);
      *earlier = index;
      played[index] += !json_get(row, "verdict");
      rows++;
    }
    int kept = cJSON_GetArraySize(json_get(part, "scenarios")) / attempts;
    ck_assert_int_eq(kept + cJSON_GetArraySize(left_out), runs);
    for (int other = 1; other < index; other++)
      ck_assert_int_le(abs(played[index] - played[other]), attempts);
    cJSON_Delete(part);
    cJSON_Delete(left_out);
  }
  ck_assert_int_eq(rows, (intmax_t)runs * attempts);
  cJSON_Delete(whole);
}

START_TEST(each_run_is_in_one_shard_and_the_work_is_even) {
  for (uint64_t seed = 0; seed < 200; seed++)
    try_matrix((chance){seed});
}

void unit_add_tests(TCase *tests) {
  tcase_add_test(tests, each_run_is_in_one_shard_and_the_work_is_even);
}
