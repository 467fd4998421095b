/* Shards have to add up to the whole, for any plan. */
#include <stdlib.h>

#include "harness/run/shard.h"
#include "tests/chance.h"
#include "tests/unit/unit.h"

enum { MOST_RUNS = 40, MOST_SHARDS = 7 };

/* Some rows have their verdict already, and are not played. A row's name is its number. */
static results *new_matrix(arena *a, chance c, int runs, int attempts) {
  results *r = results_new(a, &(scope){.role = "server"});
  for (int run = 0; run < runs; run++) {
    scenario_run row = {.name = arena_format(a, "%d", run),
                        .verdict = chance_below(&c, 4) ? VERDICT_PENDING : VERDICT_NOT_APPLICABLE};
    for (row.attempt = 1; row.attempt <= attempts; row.attempt++)
      list_add(a, r->scenarios, ARENA_COPY(a, &row));
  }
  return r;
}

static void try_matrix(chance c) {
  int runs = (int)chance_below(&c, MOST_RUNS);
  int attempts = 1 + (int)chance_below(&c, 3);
  int count = 1 + (int)chance_below(&c, MOST_SHARDS);
  int owner[MOST_RUNS] = {0};
  int played[MOST_SHARDS + 1] = {0};
  int rows = 0;
  arena a = {0};
  for (int index = 1; index <= count; index++) {
    results *part = new_matrix(&a, c, runs, attempts);
    scenario_runs left_out = {0};
    shard_keep((shard){.index = index, .count = count}, &(scope){.role = "server"}, part,
               &left_out);
    list_each (row, part->scenarios) {
      int *earlier = &owner[strtol(row->name, NULL, 10)];
      ck_assert(!*earlier || *earlier == index);
      *earlier = index;
      played[index] += row->verdict == VERDICT_PENDING;
      rows++;
    }
    ck_assert_int_eq(part->scenarios.count / attempts + left_out.count, runs);
    for (int other = 1; other < index; other++)
      ck_assert_int_le(abs(played[index] - played[other]), attempts);
  }
  ck_assert_int_eq(rows, (intmax_t)runs * attempts);
  arena_free(&a);
}

START_TEST(each_run_is_in_one_shard_and_the_work_is_even) {
  for (uint64_t seed = 0; seed < 200; seed++)
    try_matrix((chance){seed});
}

void unit_add_tests(TCase *tests) {
  tcase_add_test(tests, each_run_is_in_one_shard_and_the_work_is_even);
}
