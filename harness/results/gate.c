/* The steps of a gate, and what blocks one whatever its rules. */
#include "harness/results/gate.h"

#include <inttypes.h>

#include "harness/base/text.h"
#include "harness/results/baseline.h"
#include "harness/results/own_tests.h"
#include "harness/results/unjudged.h"

threshold *gate_threshold(arena *a, gate_rules *rules, const char *level_name) {
  list_each (least, rules->min_coverage) {
    if (text_is(least->level, level_name))
      return least;
  }
  return list_add(a, rules->min_coverage, ARENA_COPY(a, &(threshold){.level = level_name}));
}

void gate_inherit_rules(results *merged, const results *part) {
  if (!part->gate)
    return;
  arena *a = merged->arena;
  const gate_rules *own = &part->gate->rules;
  gate_rules *rules = &results_gate(merged)->rules;
  list_each (asked, own->min_coverage) {
    threshold *least = gate_threshold(a, rules, asked->level);
    least->hundredths =
        asked->hundredths > least->hundredths ? asked->hundredths : least->hundredths;
  }
  texts_merge(a, &rules->require, own->require);
  rules->no_breaking_changes |= own->no_breaking_changes;
  offers_merge(a, &rules->offers, own->offers);
  if (own->tests) {
    rules->tests = rules->tests ? rules->tests : arena_alloc(a, sizeof *rules->tests);
    own_tests_merge(a, rules->tests, own->tests);
  }
  const lookup *held = results_index(a, rules->against);
  list_each (row, own->against) {
    if (!lookup_first(held, ROW_KEY(row)))
      list_add(a, rules->against, row);
  }
}

static const char *advice_on(const char *kind) {
  static const named_text table[] = {
      {"missing-shard", "give every shard; shards belong together only if they were run with the "
                        "same subject, filters, profiles and files"},
      {"different-subjects", "gate each by itself; if they are one, give their runs one --name"},
      {"catalogue", "run them all with the same --catalogue"},
      {"incomplete", "run it again, to the end"},
  };
  for (size_t i = 0; i < sizeof table / sizeof *table; i++) {
    if (text_is(kind, table[i].name))
      return table[i].value;
  }
  return NULL;
}

static void block_unjudged(results *r) {
  list_each (problem, r->problems)
    results_add_blocker(r, (blocker){.kind = problem->kind ? problem->kind : "problem",
                                     .message = problem->message,
                                     .advice = advice_on(problem->kind)});
  int64_t errors = r->counts.scenarios.of[VERDICT_ERROR];
  if (errors)
    results_add_blocker(r, (blocker){.kind = "error"})->message =
        arena_format(r->arena, "%" PRId64 " scenario run(s) ended in an error", errors);
}

static void block_failures(results *r) {
  list_each (row, r->requirements) {
    if (results_fail_by(r, row))
      gate_block_row(r, "failure", row, row->verdict == VERDICT_WARN ? ", and --strict is on" : "");
    else if (row->verdict == VERDICT_ERROR)
      gate_block_row(r, "error", row, "");
  }
  list_each (entry, r->stale) {
    const char *message =
        arena_format(r->arena, "passes, so its entry at %s is stale", entry->where);
    results_add_blocker(
        r, (blocker){"stale", entry->id, entry->role, entry->revision, message,
                     "take the entry out, or narrow it to the role or transport that still fails"});
  }
}

/* Returns the baseline that now holds. */
static const baseline *update(const gate *g, results *r) {
  if (results_conclude(r) == STATUS_UNJUDGED) {
    results_add_notice(r, "the baseline is left as it was, since not all was judged");
    return g->baseline;
  }
  if (!baseline_update(g->update, *g->baseline, g->known_ids, r))
    return g->baseline;
  buf error = {0};
  const baseline *updated = baseline_load(g->update, g->known_ids, false, &error);
  if (!updated)
    results_add_problem(r, "%s", buf_text(&error));
  buf_free(&error);
  return updated ? updated : g->baseline;
}

void gate_conclude(const gate *g, results *r) {
  baseline_apply(g->update && g->baseline ? update(g, r) : g->baseline, r);
  if (g->rules.min_coverage.count)
    results_gate(r)->rules.min_coverage = g->rules.min_coverage;
  if (g->rules.require.count)
    results_gate(r)->rules.require = g->rules.require;
  if (g->rules.tests)
    results_gate(r)->rules.tests = g->rules.tests;
  if (g->rules.against.count) {
    gate_rules *rules = &results_gate(r)->rules;
    rules->against = g->rules.against;
    rules->no_breaking_changes |= g->rules.no_breaking_changes;
    rules->offers = rules->no_breaking_changes ? g->rules.offers : (offers){0};
  }
  offer_changes changed = gate_find_changes(r);
  if (results_conclude(r) != STATUS_UNJUDGED && g->asked && !results_are_one_shard(r)) {
    unjudged_report(g->asked, g->known_ids, r);
    results_conclude(r);
  }
  if (!g->always && !r->gate)
    return;

  gate_outcome *outcome = results_gate(r);
  own_tests_apply(r, g->catalogue);
  block_unjudged(r);
  gate_block_changes(r, changed);
  block_failures(r);
  gate_apply_rules(r, g->catalogue);
  if (r->exit_status == STATUS_PASSED && outcome->blockers.count)
    r->exit_status = STATUS_FAILED;
  outcome->passed = r->exit_status == STATUS_PASSED;
}
