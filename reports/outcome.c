#include "reports/outcome.h"

#include <inttypes.h>
#include <string.h>

#include "reports/own_tests.h"
#include "reports/repeats.h"

typedef struct {
  verdict_counts counts;
  int known;
} tally;

static tally tally_requirements(const results *r) {
  arena scratch = {0};
  lookup *seen = lookup_new(&scratch, r->requirements.count);
  tally t = {0};
  list_each (row, r->requirements) {
    if (!lookup_add(seen, REPEAT_KEY(row), row))
      continue;
    t.known += row->waived;
    t.counts.of[row->verdict] += !row->waived;
  }
  arena_free(&scratch);
  return t;
}

static size_t count_blockers(const results *r) {
  if (!results_blockers(r).count)
    return 0;
  repeats all = repeats_in(r);
  size_t count = 0;
  list_each (b, results_blockers(r))
    count += repeats_of_blocker(all, b).count > 0;
  return count;
}

static outcome_kind kind_of(const results *r, const outcome *o) {
  if (r->exit_status == STATUS_UNJUDGED)
    return OUTCOME_UNJUDGED;
  if (r->exit_status != STATUS_PASSED || o->failed || (r->gate && !r->gate->passed))
    return OUTCOME_FAILED;
  if (!o->complete)
    return OUTCOME_INCOMPLETE;
  if (own_tests_count(r, "failed"))
    return OUTCOME_QUALIFIED;
  return o->known || o->warnings || r->filtered ? OUTCOME_QUALIFIED : OUTCOME_CLEAN;
}

outcome outcome_of(const results *r) {
  static const char *const headlines[] = {"PASSED", "PASSED", "INCOMPLETE", "FAILED",
                                          "COULD NOT JUDGE"};
  outcome o = {.complete = results_are_complete(r) && !results_are_one_shard(r)};
  tally t = tally_requirements(r);
  o.known = t.known;
  o.warnings = r->strict ? 0 : (int)t.counts.of[VERDICT_WARN];
  o.failed = (int)(t.counts.of[VERDICT_FAIL] + t.counts.of[VERDICT_WARN]) - o.warnings;
  o.kind = kind_of(r, &o);
  o.headline = headlines[o.kind];
  return o;
}

void outcome_add_caveats(buf *out, const results *r) {
  outcome o = outcome_of(r);
  size_t blocking = count_blockers(r);
  if (o.known)
    buf_printf(out, ", with %d known from the baseline", o.known);
  if (o.warnings)
    buf_printf(out, ", with %d warning%s", o.warnings, o.warnings > 1 ? "s" : "");
  own_tests_add_caveats(out, r);
  if (blocking)
    buf_printf(out, ", with %zu gate blocker%s", blocking, blocking > 1 ? "s" : "");
  if (results_are_one_shard(r))
    buf_printf(out, ", shard %" PRId64 " of %" PRId64, r->shard->index, r->shard->count);
  if (r->interrupted)
    buf_puts(out, ", interrupted and incomplete");
  else if (!o.complete && o.kind != OUTCOME_INCOMPLETE)
    buf_puts(out, ", incomplete");
  else if (o.complete && r->filtered)
    buf_puts(out, ", on a part of the scenarios");
}

void outcome_add_coverage(buf *out, const results *r, const char *separator) {
  size_t start = out->len;
  for (level l = LEVEL_MUST; l < LEVEL_END; l++) {
    level_coverage its = r->coverage.of[l];
    if (its.applicable)
      buf_printf(out, "%s%s %" PRId64 "/%" PRId64, out->len > start ? separator : "",
                 level_names[l], its.judged, its.applicable);
  }
  if (out->len == start)
    buf_puts(out, "none");
}

void outcome_add_coverage_scope(buf *out, const results *r) {
  texts revisions = {0};
  list_each (row, r->requirements) {
    if (row->verdict != VERDICT_NOT_APPLICABLE)
      texts_merge(r->arena, &revisions, TEXTS(row->revision));
  }
  if (revisions.count > 1)
    buf_printf(out, ", summed over %zu revisions", revisions.count);
}

static void add_counts(buf *out, tally t) {
  static const verdict order[] = {VERDICT_PASS,  VERDICT_FAIL,          VERDICT_WARN,
                                  VERDICT_ERROR, VERDICT_NOT_EXERCISED, VERDICT_NOT_APPLICABLE};
  for (size_t i = 0; i < sizeof order / sizeof *order; i++) {
    if (t.counts.of[order[i]] || i == 0)
      buf_printf(out, "%s%" PRId64 " %s", i ? ", " : "", t.counts.of[order[i]],
                 verdict_names[order[i]]);
    if (order[i] == VERDICT_WARN && t.known)
      buf_printf(out, ", %d known", t.known);
  }
}

void outcome_add_requirement_counts(buf *out, const results *r) {
  add_counts(out, tally_requirements(r));
}

void outcome_add_run_counts(buf *out, const results *r) {
  tally t = {0};
  list_each (run, r->scenarios) {
    t.known += run->waived;
    t.counts.of[run->verdict] += !run->waived;
  }
  add_counts(out, t);
}

cJSON *outcome_write(const results *r, texts members) {
  static const char *const names[] = {"clean", "qualified", "incomplete", "failed", "unjudged"};
  outcome o = outcome_of(r);
  buf caveats = {0};
  outcome_add_caveats(&caveats, r);
  cJSON *json = record_write_some(cJSON_CreateObject(), &results_type, r, members);
  cJSON *description = json_set(json, "outcome", cJSON_CreateObject());
  json_set_text(description, "kind", names[o.kind]);
  json_set_text(description, "headline", o.headline);
  json_set_text(description, "caveats", caveats.len ? caveats.data + strlen(", ") : "");
  buf_free(&caveats);
  return json;
}
