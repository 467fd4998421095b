/* --min-coverage, --require and --against. */
#include "harness/base/nearest.h"
#include "harness/base/text.h"
#include "harness/results/gate.h"
#include "harness/results/own_tests.h"

/* A run that sets out to check the requirement, or failing that any run that its rule would watch.
 */
static const scenario_run *find_left_out(const results *r, const requirement_row *row) {
  const scenario_run *watched = NULL;
  list_each (s, r->selections) {
    list_each (run, s->left_out) {
      if (run->verdict || !text_is(s->role, row->role) || !text_is(run->revision, row->revision))
        continue;
      if (texts_has(run->checks, row->id))
        return run;
      watched = watched ? watched : run;
    }
  }
  return row->passive ? watched : NULL;
}

/* How to have a requirement judged that was not. */
static const char *way_to_exercise(const results *r, const requirement_row *row) {
  arena *a = r->arena;
  const char *reason = text_or_empty(row->reason);
  const scenario_run *run = row->verdict == VERDICT_NOT_EXERCISED ? find_left_out(r, row) : NULL;
  if (!run)
    return NULL;
  if (texts_has(run->checks, row->id))
    return arena_format(a, "%s; add a run with --scenario %s --transport %s", reason, run->name,
                        run->transport);
  return arena_format(a, "%s; play the scenarios that were left out, such as %s", reason,
                      run->name);
}

static const char *advice_on(const results *r, const requirement_row *row) {
  arena *a = r->arena;
  const char *reason = text_or_empty(row->reason);
  if (row->example && text_has_any(row->example->rerun))
    return arena_format(a, "see it again with: %s", row->example->rerun);
  const char *way = way_to_exercise(r, row);
  return way ? way
             : arena_format(a, "%s%ssee \"mcpspar explain %s\"", reason, *reason ? "; " : "",
                            row->id);
}

void gate_block_row(results *r, const char *kind, const requirement_row *row, const char *why) {
  static const char *const outcomes[VERDICT_END] = {
      "",      "is not applicable", "was not exercised", "passes", "ended in an error", "is broken",
      "fails",
  };
  const char *message = arena_format(r->arena, "%s%s%s", outcomes[row->verdict],
                                     row->waived ? " (as the baseline expects)" : "", why);
  results_add_blocker(
      r, (blocker){kind, row->id, row->role, row->revision, message, advice_on(r, row)});
}

static bool is_counted(const requirement_row *row, const char *role, const threshold *least) {
  return text_is(row->role, role) && text_is(level_names[row->level], least->level) &&
         (row->verdict != VERDICT_NOT_APPLICABLE || row->by_own_tests);
}

static bool is_covered(const requirement_row *row) {
  return verdict_is_judged(row->verdict) || row->by_own_tests;
}

/* A line for each of the commonest reasons why the rows were not judged, until they make up for
 * what is `short_by`. */
static const char *advice_on_coverage(const results *r, requirement_rows rows, int64_t short_by) {
  enum { MOST_REASONS = 5 };
  lookup *by_reason = lookup_new(r->arena, rows.count);
  requirement_rows firsts = {0};
  list_each (row, rows) {
    if (lookup_add(by_reason, TEXTS(row->reason), row))
      list_add(r->arena, firsts, row);
  }
  buf advice = {0};
  for (int told = 0; told < MOST_REASONS && short_by > 0 && firsts.count; told++) {
    size_t best = 0;
    size_t most = 0;
    for (size_t i = 0; i < firsts.count; i++) {
      size_t count = lookup_all(by_reason, TEXTS(firsts.items[i]->reason)).count;
      best = count > most ? i : best;
      most = count > most ? count : most;
    }
    const requirement_row *row = firsts.items[best];
    const char *way = way_to_exercise(r, row);
    buf_printf(&advice, "%s%zu not judged, such as %s: %s", told ? "\n" : "", most, row->id,
               way ? way : text_or_empty(row->reason));
    firsts.items[best] = firsts.items[--firsts.count];
    short_by -= (int64_t)most;
  }
  return arena_take(r->arena, &advice);
}

/* Returns how many requirements apply. */
static int64_t demand_coverage(results *r, const char *role, const threshold *least) {
  int64_t applicable = 0;
  requirement_rows unjudged = {0};
  list_each (row, r->requirements) {
    applicable += is_counted(row, role, least);
    if (is_counted(row, role, least) && !is_covered(row))
      list_add(r->arena, unjudged, row);
  }
  int64_t judged = applicable - (int64_t)unjudged.count;
  /* Rounded down, so that a shortfall never reads as the figure that was asked for. */
  int64_t reached = applicable ? judged * 10000 / applicable : least->hundredths;
  if (reached >= least->hundredths)
    return applicable;
  /* Stored rules can hold any number. */
  int64_t asked = least->hundredths < 10000 ? least->hundredths : 10000;
  int64_t short_by = (applicable * asked + 9999) / 10000 - judged;
  const char *message =
      arena_format(r->arena, "%s coverage is %g%% (%d of %d), and %g%% is needed: %d more",
                   least->level, (double)reached / 100, (int)judged, (int)applicable,
                   (double)least->hundredths / 100, (int)short_by);
  results_add_blocker(r, (blocker){.kind = "coverage",
                                   .role = role,
                                   .message = message,
                                   .advice = advice_on_coverage(r, unjudged, short_by)});
  return applicable;
}

/* Each role has to reach the figure, so that a well covered client cannot carry its server. */
static void apply_coverage(results *r, const threshold *least) {
  int64_t applicable = 0;
  texts roles = ROLES;
  list_each (role, roles)
    applicable += demand_coverage(r, role, least);
  if (!applicable && least->hundredths && text_is(least->level, "POLICY"))
    results_add_blocker(
        r, (blocker){.kind = "coverage",
                     .message = "POLICY coverage is asked for, and no POLICY was judged",
                     .advice = "choose a --profile for the run"});
}

/* A revision that the subject does not speak is no shortfall while another applies. Of a
 * requirement that never applies, the first row stands for all. */
static bool is_excused(pointers at_each_revision, const requirement_row *row) {
  if (row->verdict != VERDICT_NOT_APPLICABLE)
    return false;
  bool is_other = list_first(at_each_revision) != row;
  list_each (other, at_each_revision)
    is_other = is_other || ((requirement_row *)other)->verdict != VERDICT_NOT_APPLICABLE;
  return is_other;
}

/* A filter on revisions leaves a requirement of the others with no row at all. */
static void demand_rows(results *r, const catalogue *c, texts patterns, const lookup *by_id) {
  texts roles = text_is(r->role, "both") ? TEXTS("client", "server") : TEXTS(r->role);
  list_each (req, c->requirements) {
    if (!scope_list_allows(patterns, req->id) || text_is(req->status, "unobservable"))
      continue;
    list_each (role, roles) {
      if (applies_to_role(&req->on, role) && !lookup_first(by_id, TEXTS(req->id, role)))
        results_add_blocker(
            r, (blocker){"required", req->id, role, NULL,
                         "is not in these results, but --require says that it must pass",
                         arena_format(r->arena, "add a run with --revision %s, or narrow the glob",
                                      req->on.revisions.items[0])});
    }
  }
}

static void apply_required(results *r, const catalogue *c, texts patterns) {
  arena *a = r->arena;
  texts observable = {0};
  lookup *by_id = lookup_new(a, r->requirements.count);
  list_each (row, r->requirements) {
    lookup_add(by_id, TEXTS(row->id, row->role), row);
    if (!row->unobservable || row->own_tests)
      list_add(a, observable, row->id);
  }
  list_each (pattern, patterns) {
    if (!scope_pattern_matches_any(pattern, observable))
      results_add_blocker(
          r, (blocker){.kind = "required",
                       .message = arena_format(
                           a, "--require %s matches nothing that these results judge", pattern),
                       .advice = arena_format(a, "the nearest is %s",
                                              nearest_name(observable, pattern))});
  }
  if (c)
    demand_rows(r, c, patterns, by_id);
  list_each (row, r->requirements) {
    if (!scope_list_allows(patterns, row->id) || own_tests_settle_required(r, row))
      continue;
    if (row->verdict != VERDICT_PASS && !row->unobservable &&
        !is_excused(lookup_all(by_id, TEXTS(row->id, row->role)), row))
      gate_block_row(r, "required", row, ", but --require says that it must pass");
  }
}

static void apply_against(results *r, requirement_rows passed) {
  const lookup *rows = results_index(r->arena, r->requirements);
  list_each (before, passed) {
    const requirement_row *row = lookup_first(rows, ROW_KEY(before));
    if (!row)
      results_add_blocker(r, (blocker){"regression", before->id, before->role, before->revision,
                                       "is not in these results, but passed before",
                                       "judge the same roles, revisions and files as then"});
    else if (row->verdict != VERDICT_PASS)
      gate_block_row(r, "regression", row, ", but passed before");
  }
}

void gate_apply_rules(results *r, const catalogue *c) {
  const gate_rules *rules = &r->gate->rules;
  if (gate_has_rules(rules) && results_are_one_shard(r)) {
    results_add_notice(r, "one shard cannot be held to --min-coverage, --require or --against; "
                          "\"mcpspar gate\" applies them to all the shards together")
        ->kind = "shard";
    return;
  }
  list_each (least, rules->min_coverage)
    apply_coverage(r, least);
  if (rules->require.count)
    apply_required(r, c, rules->require);
  apply_against(r, rules->against);
}
