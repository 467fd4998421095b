/* --min-coverage, --require and --against. */
#include <stdlib.h>

#include "harness/base/text.h"
#include "harness/judge/gate.h"
#include "harness/judge/nearest.h"
#include "harness/judge/results.h"
#include "harness/judge/row_index.h"

/* A run that sets out to check the requirement, or failing that any run that its rule would watch.
 */
static const cJSON *find_left_out(const cJSON *results, const cJSON *row) {
  const cJSON *watched = NULL;
  json_each (selection, json_get(results, "selections")) {
    json_each (run, json_get(selection, "left_out")) {
      if (json_get(run, "verdict") || !json_text_is(selection, "role", json_text(row, "role")) ||
          !json_text_is(run, "revision", json_text(row, "revision")))
        continue;
      if (json_has_text(json_get(run, "checks"), json_text(row, "id")))
        return run;
      watched = watched ? watched : run;
    }
  }
  return json_flag(row, "passive") ? watched : NULL;
}

static void advise(cJSON *blocker, const cJSON *results, const cJSON *row) {
  const char *rerun = json_text(json_get(row, "example"), "rerun");
  const char *reason = json_text(row, "reason");
  const cJSON *run = verdict_of(row) == VERDICT_NOT_EXERCISED ? find_left_out(results, row) : NULL;
  if (*rerun)
    json_set_format(blocker, "advice", "see it again with: %s", rerun);
  else if (json_has_text(json_get(run, "checks"), json_text(row, "id")))
    json_set_format(blocker, "advice", "%s; add a run with --scenario %s --transport %s", reason,
                    json_text(run, "name"), json_text(run, "transport"));
  else if (run)
    json_set_format(blocker, "advice", "%s; play the scenarios that were left out, such as %s",
                    reason, json_text(run, "name"));
  else
    json_set_format(blocker, "advice", "%s%ssee \"mcpspar explain %s\"", reason,
                    *reason ? "; " : "", json_text(row, "id"));
}

void gate_block_row(cJSON *results, const char *kind, const cJSON *row, const char *why) {
  static const char *const fates[VERDICT_COUNT] = {
      "is not applicable", "was not exercised", "passes", "ended in an error", "is broken", "fails",
  };
  cJSON *blocker = results_add_blocker(results, kind, row);
  json_set_format(blocker, "message", "%s%s%s", fates[verdict_of(row)],
                  json_flag(row, "waived") ? " (as the baseline expects)" : "", why);
  advise(blocker, results, row);
}

static bool is_counted(const cJSON *row, const char *role, const char *level) {
  return json_text_is(row, "role", role) && json_text_is(row, "level", level) &&
         verdict_of(row) != VERDICT_NOT_APPLICABLE;
}

/* Returns how many requirements apply. */
static int64_t demand_coverage(cJSON *results, const char *role, const char *level, int64_t least) {
  int64_t judged = 0;
  int64_t applicable = 0;
  json_each (row, json_get(results, "requirements")) {
    applicable += is_counted(row, role, level);
    judged += is_counted(row, role, level) && verdict_is_judged(verdict_of(row));
  }
  /* Rounded down, so that a shortfall never reads as the figure that was asked for. */
  int64_t reached = applicable ? judged * 10000 / applicable : least;
  if (reached >= least)
    return applicable;
  cJSON *blocker = results_add_blocker(results, "coverage", NULL);
  json_set_text(blocker, "role", role);
  json_set_format(blocker, "message", "%s coverage is %g%% (%d of %d), and %g%% is needed", level,
                  (double)reached / 100, (int)judged, (int)applicable, (double)least / 100);
  char *why = text_format(", which %s coverage needs", level);
  json_each (row, json_get(results, "requirements")) {
    if (is_counted(row, role, level) && !verdict_is_judged(verdict_of(row)))
      gate_block_row(results, "coverage", row, why);
  }
  free(why);
  return applicable;
}

/* Each role has to reach the figure, so that a well covered client cannot carry its server. */
static void apply_coverage(const cJSON *levels, cJSON *results) {
  json_each (level, levels) {
    int64_t least = json_integer(levels, level->string);
    int64_t applicable = demand_coverage(results, "client", level->string, least);
    applicable += demand_coverage(results, "server", level->string, least);
    if (applicable || !least || !text_is(level->string, "POLICY"))
      continue;
    cJSON *blocker = results_add_blocker(results, "coverage", NULL);
    json_set_text(blocker, "message", "POLICY coverage is asked for, and no POLICY was judged");
    json_set_text(blocker, "advice", "choose a --profile for the run");
  }
}

/* A revision that the subject does not speak is no shortfall while another applies. Of a
 * requirement that never applies, the first row stands for all. */
static bool is_excused(const row_index *revisions, const cJSON *row) {
  if (verdict_of(row) != VERDICT_NOT_APPLICABLE)
    return false;
  const row_entry *first = row_index_find(revisions, row);
  for (const row_entry *other = first; other; other = other->next) {
    if (first->row != row || verdict_of(other->row) != VERDICT_NOT_APPLICABLE)
      return true;
  }
  return false;
}

static bool is_observed(const cJSON *rows, const char *pattern) {
  json_each (row, rows) {
    if (!json_flag(row, "unobservable") && scope_pattern_matches(pattern, json_text(row, "id")))
      return true;
  }
  return false;
}

static void apply_required(const cJSON *patterns, cJSON *results) {
  const cJSON *rows = json_get(results, "requirements");
  json_each (pattern, patterns) {
    if (is_observed(rows, pattern->valuestring))
      continue;
    cJSON *blocker = results_add_blocker(results, "required", NULL);
    json_set_format(blocker, "message", "--require %s matches nothing that these results judge",
                    pattern->valuestring);
    json_set_format(blocker, "advice", "the nearest is %s",
                    nearest_name(rows, "id", pattern->valuestring));
  }
  static const char *const members[] = {"id", "role", NULL};
  row_index revisions = row_index_by(rows, members);
  json_each (row, json_first(patterns) ? rows : NULL) {
    if (scope_list_allows(patterns, json_text(row, "id")) && verdict_of(row) != VERDICT_PASS &&
        !json_flag(row, "unobservable") && !is_excused(&revisions, row))
      gate_block_row(results, "required", row, ", but --require says that it must pass");
  }
  row_index_free(&revisions);
}

static void apply_against(const cJSON *passed, cJSON *results) {
  row_index rows = row_index_of(json_get(results, "requirements"));
  json_each (before, passed) {
    const cJSON *row = row_index_first(&rows, before);
    if (!row) {
      cJSON *blocker = results_add_blocker(results, "regression", before);
      json_set_text(blocker, "message", "is not in these results, but passed before");
      json_set_text(blocker, "advice", "judge the same roles, revisions and files as then");
    } else if (verdict_of(row) != VERDICT_PASS) {
      gate_block_row(results, "regression", row, ", but passed before");
    }
  }
  row_index_free(&rows);
}

void gate_apply_rules(const cJSON *rules, cJSON *results) {
  if (json_first(rules) && json_integer(json_get(results, "shard"), "count") > 1) {
    const char *message = "one shard cannot be held to --min-coverage, --require or --against; "
                          "\"mcpspar gate\" applies them to all the shards together";
    json_set_text(results_add_notice(results, message, ""), "kind", "shard");
    return;
  }
  apply_coverage(json_get(rules, "min_coverage"), results);
  apply_required(json_get(rules, "require"), results);
  apply_against(json_get(rules, "against"), results);
}
