/* The steps of a gate, and what blocks one whatever its rules. */
#include "harness/judge/gate.h"

#include "harness/judge/baseline.h"
#include "harness/judge/merge.h"
#include "harness/judge/results.h"
#include "harness/judge/row_index.h"

static cJSON *rules_of(cJSON *results) {
  return json_object(json_object(results, "gate"), "rules");
}

void gate_inherit_rules(cJSON *merged, const cJSON *part) {
  const cJSON *own = json_get(json_get(part, "gate"), "rules");
  if (!own)
    return;
  cJSON *rules = rules_of(merged);
  const cJSON *levels = json_get(own, "min_coverage");
  json_each (level, cJSON_IsObject(levels) ? levels : NULL) {
    cJSON *least = json_object(rules, "min_coverage");
    if (json_integer(levels, level->string) > json_integer(least, level->string))
      json_copy(least, levels, level->string);
  }
  merge_texts(rules, own, "require");
  row_index held = row_index_of(json_get(rules, "against"));
  json_each (row, json_get(own, "against")) {
    if (!row_index_find(&held, row))
      json_push(json_list(rules, "against"), cJSON_Duplicate(row, true));
  }
  row_index_free(&held);
}

static const char *advice_on(const cJSON *problem) {
  static const struct {
    const char *kind, *advice;
  } table[] = {
      {"missing-shard", "give every shard; shards belong together only if they were run with the "
                        "same subject, filters, profiles and files"},
      {"different-subjects", "gate each by itself; if they are one, give their runs one --name"},
      {"catalogue", "run them all with the same --catalogue"},
      {"incomplete", "run it again, to the end"},
  };
  for (size_t i = 0; i < sizeof table / sizeof *table; i++) {
    if (json_text_is(problem, "kind", table[i].kind))
      return table[i].advice;
  }
  return NULL;
}

static void block_unjudged(cJSON *results) {
  json_each (problem, json_get(results, "problems")) {
    const char *kind = json_text(problem, "kind");
    cJSON *blocker = results_add_blocker(results, *kind ? kind : "problem", NULL);
    json_copy(blocker, problem, "message");
    if (advice_on(problem))
      json_set_text(blocker, "advice", advice_on(problem));
  }
  int errors = (int)json_integer(json_get(json_get(results, "counts"), "scenarios"), "error");
  if (errors)
    json_set_format(results_add_blocker(results, "error", NULL), "message",
                    "%d scenario run(s) ended in an error", errors);
}

static void block_failures(cJSON *results) {
  json_each (row, json_get(results, "requirements")) {
    if (verdict_blocks(row, json_flag(results, "strict")))
      gate_block_row(results, "failure", row,
                     verdict_of(row) == VERDICT_WARN ? ", and --strict is on" : "");
    else if (verdict_of(row) == VERDICT_ERROR)
      gate_block_row(results, "error", row, "");
  }
  json_each (entry, json_get(results, "stale")) {
    cJSON *blocker = results_add_blocker(results, "stale", entry);
    json_set_format(blocker, "message", "passes, so its entry at %s is stale",
                    json_text(entry, "where"));
    json_set_text(blocker, "advice",
                  "take the entry out, or narrow it to the role or transport that still fails");
  }
}

/* Returns the new baseline, which the caller owns, or NULL if the file stays as it was. */
static cJSON *update(const gate *g, cJSON *results) {
  if (results_conclude(results) == STATUS_UNJUDGED) {
    results_add_notice(results, "the baseline is left as it was, since not all was judged", "");
    return NULL;
  }
  if (!baseline_update(g->update, g->baseline, g->catalogue, results))
    return NULL;
  buf error = {0};
  cJSON *updated = baseline_load(g->update, g->catalogue, &error);
  if (!updated)
    results_add_problem(results, buf_text(&error), "");
  buf_free(&error);
  return updated;
}

exit_status gate_conclude(const gate *g, cJSON *results) {
  cJSON *updated = g->update ? update(g, results) : NULL;
  baseline_apply(updated ? updated : g->baseline, results);
  cJSON_Delete(updated);
  json_each (rule, g->rules)
    json_copy(rules_of(results), g->rules, rule->string);
  exit_status status = results_conclude(results);
  if (!g->always && !json_get(results, "gate"))
    return status;

  block_unjudged(results);
  block_failures(results);
  gate_apply_rules(rules_of(results), results);
  cJSON *outcome = json_get(results, "gate");
  if (status == STATUS_PASSED && json_first(json_list(outcome, "blockers")))
    status = STATUS_FAILED;
  json_set_flag(outcome, "passed", status == STATUS_PASSED);
  json_set_integer(results, "exit_status", status);
  return status;
}
