#include "reports/points.h"

#include <stdlib.h>
#include <string.h>

#include "harness/base/mem.h"
#include "harness/base/text.h"
#include "harness/judge/verdict.h"
#include "reports/outcome.h"
#include "reports/repeats.h"
#include "reports/wording.h"

/* `owner` is whatever knows the role: the row, or the results. */
static point *add_point(point_list *list, const cJSON *owner, const char *kind) {
  point *p = &list->items[list->count++];
  wording_member(&p->group, owner, "role");
  buf_printf(&p->group, ".%s", kind);
  p->link = "";
  return p;
}

static point *add_trouble(point_list *list, const cJSON *results, const char *kind, verdict v) {
  point *p = add_point(list, results, kind);
  p->verdict = verdict_name(v);
  p->outcome = v == VERDICT_ERROR ? POINT_ERROR : POINT_FAILED;
  p->is_news = true;
  return p;
}

static void add_incompleteness(point_list *list, const cJSON *results) {
  const cJSON *shard = json_get(results, "shard");
  point *p = add_trouble(list, results, "run", VERDICT_ERROR);
  buf_puts(&p->name, "the results are complete");
  if (!shard || json_flag(results, "interrupted")) {
    buf_puts(&p->message, "these results are incomplete, so no gate passes them");
    return;
  }
  /* A shard is meant to be a part, and its job must be able to succeed. */
  buf_printf(&p->message, "this is only shard %d of %d", (int)json_integer(shard, "index"),
             (int)json_integer(shard, "count"));
  p->verdict = verdict_name(VERDICT_NOT_EXERCISED);
  p->outcome = POINT_SKIPPED;
  p->is_news = false;
}

static void add_run_points(point_list *list, const cJSON *results) {
  json_each (problem, json_get(results, "problems")) {
    point *p = add_trouble(list, results, "run", VERDICT_ERROR);
    buf_printf(&p->name, "the run can be judged (%zu)", list->count);
    wording_member(&p->message, problem, "message");
    wording_output(&p->detail, "", problem);
  }
  json_each (entry, json_get(results, "stale")) {
    point *p = add_trouble(list, results, "run", VERDICT_FAIL);
    wording_fill(&p->name, "the baseline is current at {where}", entry);
    wording_stale(&p->message, entry);
  }
  if (!outcome_of(results).complete)
    add_incompleteness(list, results);
}

static void add_gate_points(point_list *list, const cJSON *results) {
  const cJSON *gate = json_get(results, "gate");
  int count = 0;
  row_index repeats = repeats_of_blockers(results);
  json_each (blocker, json_get(gate, "blockers")) {
    point *p = add_trouble(list, results, "gate", VERDICT_FAIL);
    p->is_blocker = true;
    /* The number keeps names apart, since CI systems merge tests of one name. */
    buf_printf(&p->name, "the gate (%d): ", ++count);
    wording_blocked(&p->name, blocker);
    wording_member(&p->message, blocker, "message");
    wording_field(&p->detail, "", "advice", blocker, "advice");
    const row_entry *lead = repeats_lead(&repeats, blocker);
    repeats_add_field(&p->detail, "", lead);
    /* These kinds restate what has a point of its own. */
    p->is_news = lead && !json_text_is(blocker, "kind", "failure") &&
                 !json_text_is(blocker, "kind", "error") && !json_text_is(blocker, "kind", "stale");
  }
  row_index_free(&repeats);
  if (!gate || count)
    return;
  point *p = add_trouble(list, results, "gate", VERDICT_FAIL);
  buf_puts(&p->name, "the gate is met");
  if (json_flag(gate, "passed")) {
    p->verdict = verdict_name(VERDICT_PASS);
    p->outcome = POINT_PASSED;
    p->is_news = false;
  }
}

static void set_outcome(point *p, const cJSON *results, const cJSON *row) {
  verdict v = verdict_of(row);
  p->verdict = verdict_name(v);
  if (verdict_blocks(row, json_flag(results, "strict")))
    p->outcome = POINT_FAILED;
  else if (json_flag(row, "waived"))
    p->outcome = POINT_WAIVED;
  else if (v == VERDICT_ERROR)
    p->outcome = POINT_ERROR;
  else
    p->outcome = v < VERDICT_PASS ? POINT_SKIPPED : POINT_PASSED;
  if (!verdict_is_broken(v))
    wording_member(&p->message, row, "reason");
}

static void add_contrast(buf *out, const cJSON *finding) {
  wording_fill(out, "expected {expected}; observed {observed}", finding);
}

/* Where both sides were judged, one ID can have a row for each. */
static void end_name(point *p, const cJSON *results, const cJSON *row) {
  wording_fill(&p->name, json_text_is(results, "role", "both") ? ", {role})" : ")", row);
}

static void add_requirement(point_list *list, const cJSON *results, const cJSON *row,
                            const row_index *repeats) {
  point *p = add_point(list, row, "requirements");
  wording_fill(&p->name, "{id} ({level}, {revision}", row);
  end_name(p, results, row);
  p->link = json_text(row, "link");
  set_outcome(p, results, row);
  if (verdict_is_broken(verdict_of(row))) {
    const row_entry *lead = repeats_lead(repeats, row);
    p->is_news = lead != NULL;
    add_contrast(&p->message, json_get(row, "example"));
    wording_failure(&p->detail, "", row);
    repeats_add_field(&p->detail, "", lead);
  }
}

static void add_scenario(point_list *list, const cJSON *results, const cJSON *row,
                         const row_index *repeats) {
  point *p = add_point(list, row, "scenarios");
  wording_fill(&p->name, "{name} ({revision}, {transport}", row);
  end_name(p, results, row);
  p->is_news = verdict_of(row) == VERDICT_ERROR && repeats_lead(repeats, row);
  if (json_get(row, "attempt"))
    buf_printf(&p->name, ", attempt %d", (int)json_integer(row, "attempt"));
  p->duration_ms = json_integer(row, "duration_ms");
  set_outcome(p, results, row);
  json_each (finding, json_get(row, "findings")) {
    if (!verdict_is_broken(verdict_of(finding)))
      continue;
    wording_fill(&p->message, p->message.len ? " | {id}: " : "{id}: ", finding);
    add_contrast(&p->message, finding);
    wording_field(&p->detail, "", verdict_name(verdict_of(finding)), finding, "id");
    wording_finding(&p->detail, "", finding);
  }
  if (verdict_of(row) > VERDICT_PASS) {
    wording_output(&p->detail, "", row);
    wording_field(&p->detail, "", "rerun", row, "rerun");
  }
}

/* Rows of two roles may alternate. This keeps the order within each group. */
static void gather_groups(point_list *list) {
  for (size_t next = 1; next < list->count; next++) {
    const char *group = buf_text(&list->items[next - 1].group);
    size_t found = next;
    while (found < list->count && !text_is(buf_text(&list->items[found].group), group))
      found++;
    if (found == list->count)
      continue;
    point moved = list->items[found];
    memmove(&list->items[next + 1], &list->items[next], (found - next) * sizeof moved);
    list->items[next] = moved;
  }
}

point_list points_of(const cJSON *results) {
  static const char *const lists[] = {"problems", "stale", "requirements", "scenarios"};
  /* Completeness and the gate have a point each, beyond their lists. */
  size_t total = 2 + (size_t)outcome_of(results).blockers;
  for (size_t i = 0; i < sizeof lists / sizeof *lists; i++)
    total += (size_t)cJSON_GetArraySize(json_get(results, lists[i]));
  point_list list = {mem_alloc(total * sizeof(point)), 0};
  row_index requirements = repeats_of_requirements(results);
  row_index runs = repeats_of_runs(results);
  add_run_points(&list, results);
  json_each (row, json_get(results, "requirements"))
    add_requirement(&list, results, row, &requirements);
  add_gate_points(&list, results);
  json_each (row, json_get(results, "scenarios"))
    add_scenario(&list, results, row, &runs);
  row_index_free(&requirements);
  row_index_free(&runs);
  gather_groups(&list);
  return list;
}

void points_free(point_list *list) {
  for (point *p = list->items; p < list->items + list->count; p++) {
    buf_free(&p->group);
    buf_free(&p->name);
    buf_free(&p->message);
    buf_free(&p->detail);
  }
  free(list->items);
}
