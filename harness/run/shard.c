#include "harness/run/shard.h"

#include <openssl/sha.h>

#include "harness/base/text.h"

/* Shards fit together only if each was cut from the same plan and judged by the same measure. */
static const char *digest_of_plan(const scope *s, const results *r) {
  buf plan = {0};
  buf_puts(&plan, s->role);
  const texts lists[] = {s->profiles, s->requirements, s->revisions, s->included};
  for (size_t i = 0; i < sizeof lists / sizeof *lists; i++) {
    list_each (item, lists[i])
      buf_printf(&plan, "\n%zu %s", i, item);
  }
  list_each (run, r->scenarios)
    buf_printf(&plan, "\n%s %s %s %s", run->name, run->revision, run->transport,
               verdict_names[run->verdict]);
  unsigned char digest[SHA256_DIGEST_LENGTH];
  SHA256((const unsigned char *)plan.data, plan.len, digest);
  buf_clear(&plan);
  for (size_t i = 0; i < 8; i++)
    buf_printf(&plan, "%02x", digest[i]);
  return arena_take(r->arena, &plan);
}

/* Runs are dealt out in turn, since neighbours take about as long as each other. Each round starts
 * one shard further on, or with two shards one would get all of a transport. */
static int64_t deal(int64_t place, int64_t count) {
  return (place + place / count) % count + 1;
}

void shard_keep(shard which, const scope *s, results *r, scenario_runs *left_out) {
  which.plan = digest_of_plan(s, r);
  r->shard = ARENA_COPY(r->arena, &which);
  scenario_runs all = r->scenarios;
  r->scenarios = (scenario_runs){0};
  int64_t to_play = 0;
  int64_t settled = 0;
  int64_t owner = 0;
  list_each (run, all) {
    /* The attempts of one run stay together, so that they can be compared. */
    if (run->attempt <= 1)
      owner = deal(run->verdict ? settled++ : to_play++, which.count);
    scenario_run other = {.name = run->name,
                          .revision = run->revision,
                          .transport = run->transport,
                          .checks = run->checks,
                          .verdict = run->verdict,
                          .shard = owner};
    if (owner == which.index)
      list_add(r->arena, r->scenarios, run);
    else if (run->attempt <= 1)
      list_add(r->arena, *left_out, ARENA_COPY(r->arena, &other));
  }
}

static bool sets_out_to_check(const scenario_run *run, const requirement_row *row) {
  return text_is(run->revision, row->revision) && texts_has(run->checks, row->id);
}

static bool is_left_to_others(const requirement_row *row, scenario_runs own,
                              scenario_runs left_out) {
  list_each (run, own) {
    if (sets_out_to_check(run, row))
      return false;
  }
  list_each (run, left_out) {
    if (run->shard && sets_out_to_check(run, row))
      return true;
  }
  return false;
}

void shard_defer(results *r, scenario_runs left_out) {
  list_each (row, r->requirements) {
    if (r->shard && row->verdict == VERDICT_NOT_EXERCISED &&
        is_left_to_others(row, r->scenarios, left_out)) {
      row->reason = "left to another shard";
      row->deferred = true;
    }
  }
}
