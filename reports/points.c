#include "reports/points.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "harness/base/mem.h"
#include "harness/base/text.h"
#include "reports/finding_text.h"
#include "reports/matrix.h"
#include "reports/outcome.h"
#include "reports/own_tests.h"
#include "reports/repeats.h"
#include "reports/wording.h"

static point *add_point(point_list *list, const char *role, const char *kind) {
  point *p = &list->items[list->count++];
  p->place = list->count;
  wording_format(&p->group, "%s.%s", role, kind);
  return p;
}

static point *add_trouble(point_list *list, const results *r, const char *kind, verdict v) {
  point *p = add_point(list, r->role, kind);
  p->verdict = verdict_names[v];
  p->outcome = v == VERDICT_ERROR ? POINT_ERROR : POINT_FAILED;
  p->is_news = true;
  return p;
}

static void settle(point *p, verdict v, point_outcome harmless) {
  p->verdict = verdict_names[v];
  p->outcome = harmless;
  p->is_news = false;
}

static void add_incompleteness(point_list *list, const results *r) {
  point *p = add_trouble(list, r, "run", VERDICT_ERROR);
  buf_puts(&p->name, "the results are complete");
  if (!r->shard || r->interrupted) {
    buf_puts(&p->message, "these results are incomplete, so no gate passes them");
    return;
  }
  /* A shard is meant to be a part, and its job must be able to succeed. */
  buf_printf(&p->message, "this is only shard %" PRId64 " of %" PRId64, r->shard->index,
             r->shard->count);
  settle(p, VERDICT_NOT_EXERCISED, POINT_SKIPPED);
}

static void add_run_points(point_list *list, const results *r) {
  list_each (problem, r->problems) {
    point *p = add_trouble(list, r, "run", VERDICT_ERROR);
    buf_printf(&p->name, "the run can be judged (%zu)", list->count);
    wording_text(&p->message, problem->message);
    wording_output(&p->detail, "", problem->output);
  }
  list_each (entry, r->stale) {
    point *p = add_trouble(list, r, "run", VERDICT_FAIL);
    wording_format(&p->name, "the baseline is current at %s", entry->where);
    if (entry->scenario)
      wording_format(&p->name, " for %s", entry->scenario);
    wording_stale(&p->message, entry);
  }
  if (!outcome_of(r).complete)
    add_incompleteness(list, r);
}

static void add_gate_points(point_list *list, const results *r, repeats all) {
  int count = 0;
  list_each (b, r->gate->blockers) {
    point *p = add_trouble(list, r, "gate", VERDICT_FAIL);
    p->is_blocker = true;
    /* The number keeps names apart, since CI systems merge tests of one name. */
    buf_printf(&p->name, "the gate (%d): ", ++count);
    wording_blocked(&p->name, b);
    wording_text(&p->message, b->message);
    wording_blocker_advice(&p->detail, "", b);
    texts revisions = repeats_of_blocker(all, b);
    wording_also_at(&p->detail, "", revisions);
    /* These kinds restate what has a point of its own. */
    p->is_news = revisions.count && !texts_has(TEXTS("failure", "error", "stale"), b->kind);
  }
  if (count)
    return;
  point *p = add_trouble(list, r, "gate", VERDICT_FAIL);
  buf_puts(&p->name, "the gate is met");
  if (r->gate->passed)
    settle(p, VERDICT_PASS, POINT_PASSED);
}

/* The project's own report has its failures, so here they only say why nothing was counted. */
static void add_own_tests(point_list *list, const results *r) {
  list_each (entry, r->gate->own_tests->requirements) {
    point *p = add_point(list, r->role, "own-tests");
    wording_format(&p->name, "own tests of %s", entry->requirement);
    wording_tested(&p->message, entry);
    p->verdict = entry->effect;
    p->outcome = text_is(entry->effect, "counted") ? POINT_PASSED : POINT_SKIPPED;
  }
}

static void set_outcome(point *p, const results *r, verdict v, bool waived, const char *reason) {
  p->verdict = verdict_names[v];
  if (verdict_blocks(v, waived, r->strict))
    p->outcome = POINT_FAILED;
  else if (waived)
    p->outcome = POINT_WAIVED;
  else if (v == VERDICT_ERROR)
    p->outcome = POINT_ERROR;
  else
    p->outcome = v < VERDICT_PASS ? POINT_SKIPPED : POINT_PASSED;
  if (!verdict_is_broken(v))
    wording_text(&p->message, reason);
}

static void add_contrast(buf *out, const finding_detail *detail) {
  wording_format(out, "expected %s; observed %s", detail->expected, detail->observed);
}

static point *add_requirement(point_list *list, const results *r, const requirement_row *row) {
  point *p = add_point(list, row->role, "requirements");
  wording_format(&p->name, "%s (%s, %s", row->id, level_names[row->level], row->revision);
  wording_close_brackets(&p->name, r, row->role);
  p->link = row->link;
  set_outcome(p, r, row->verdict, row->waived, row->reason);
  if (verdict_is_broken(row->verdict))
    add_contrast(&p->message, &wording_example(row)->detail);
  return p;
}

/* Each broken row is a test that is read by itself. The one that a finding shows speaks for all. */
static void add_requirements(point_list *list, const results *r) {
  report_findings findings = findings_of(r, false);
  lookup *by_row = lookup_new(r->arena, findings.count);
  for (size_t i = 0; i < findings.count; i++)
    lookup_add(by_row, ROW_KEY(finding_row(findings.items[i])), &findings.items[i]);
  size_t first_place = list->count + 1;
  list_each (row, r->requirements) {
    point *p = add_requirement(list, r, row);
    report_finding **told = lookup_first(by_row, ROW_KEY(row));
    if (told && finding_row(*told) == row) {
      p->is_news = true;
      p->place = first_place + (size_t)(told - findings.items);
      finding_text(&p->detail, r->arena, "", *told);
    } else if (verdict_is_broken(row->verdict)) {
      finding_text_of_row(&p->detail, r->arena, "", row);
    }
  }
}

static void add_scenario(point_list *list, const results *r, const scenario_run *run, repeats all) {
  point *p = add_point(list, run->role, "scenarios");
  wording_format(&p->name, "%s (%s, %s", run->name, run->revision, run->transport);
  wording_close_brackets(&p->name, r, run->role);
  p->is_news = run->verdict == VERDICT_ERROR && repeats_of_run(all, run).count;
  if (run->attempt)
    buf_printf(&p->name, ", attempt %" PRId64, run->attempt);
  buf_puts(&p->name, run->first_attempt ? ", among other scenarios" : "");
  p->duration_ms = run->duration_ms;
  set_outcome(p, r, run->verdict, run->waived, run->reason);
  list_each (f, run->findings) {
    if (!verdict_is_broken(f->verdict))
      continue;
    wording_format(&p->message, p->message.len ? " | %s: " : "%s: ", f->id);
    add_contrast(&p->message, &f->detail);
    wording_field(&p->detail, "", verdict_names[f->verdict], f->id);
    finding_text_of_break(&p->detail, "", &f->detail);
  }
  if (run->verdict > VERDICT_PASS) {
    wording_output(&p->detail, "", run->output);
    wording_field(&p->detail, "", "rerun", run->rerun);
  }
}

static void add_cell(point_list *list, const results *r, const matrix_cell *cell) {
  point *p = add_point(list, "matrix", cell->client);
  matrix_add_name(&p->name, cell);
  set_outcome(p, r, cell->verdict, cell->waived, NULL);
  matrix_add_outcome(&p->message, cell);
  matrix_add_details(&p->detail, "", r, cell, true);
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

point_list points_of(const results *r) {
  /* Completeness and the gate have a point each, beyond their lists. */
  size_t total = 2 + results_blockers(r).count + r->problems.count + r->stale.count +
                 r->requirements.count + r->scenarios.count + r->matrix.count;
  const tested_requirements *tested = r->gate ? r->gate->own_tests : NULL;
  total += tested ? tested->requirements.count : 0;
  point_list list = {mem_alloc(total * sizeof(point)), 0};
  repeats all = repeats_in(r);
  add_run_points(&list, r);
  list_each (cell, r->matrix)
    add_cell(&list, r, cell);
  add_requirements(&list, r);
  if (tested)
    add_own_tests(&list, r);
  if (r->gate)
    add_gate_points(&list, r, all);
  list_each (run, r->scenarios)
    add_scenario(&list, r, run, all);
  gather_groups(&list);
  return list;
}

static int compare_places(const void *left, const void *right) {
  size_t one = (*(const point *const *)left)->place;
  size_t other = (*(const point *const *)right)->place;
  return (one > other) - (one < other);
}

point_news points_news(arena *a, const point_list *list) {
  point_news news = {0};
  for (const point *p = list->items; p < list->items + list->count; p++) {
    if (p->is_news)
      list_add(a, news, p);
  }
  if (news.count)
    qsort(news.items, news.count, sizeof(void *), compare_places);
  return news;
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
