#include "reports/findings.h"

#include <stdlib.h>
#include <string.h>

#include "harness/base/text.h"

typedef LIST(broken_requirement) broken_list;

static int compare_broken(const broken_requirement *a, const broken_requirement *b) {
  const requirement_row *one = a->shown;
  const requirement_row *other = b->shown;
  int order = (int)other->verdict - (int)one->verdict;
  order = order ? order : (int)one->level - (int)other->level;
  order = order ? order : strcmp(one->id, other->id);
  order = order ? order : strcmp(one->role, other->role);
  return order ? order : strcmp(other->revision, one->revision);
}

static int compare_findings(const void *left, const void *right) {
  const report_finding *a = *(report_finding *const *)left;
  const report_finding *b = *(report_finding *const *)right;
  int order = (int)finding_row(a)->waived - (int)finding_row(b)->waived;
  order = order ? order : harm_rank(a->advice.harm) - harm_rank(b->advice.harm);
  return order ? order : compare_broken(a->broken.items[0], b->broken.items[0]);
}

static int compare_members(const void *left, const void *right) {
  return compare_broken(*(broken_requirement *const *)left, *(broken_requirement *const *)right);
}

/* Adds each to `by_row` under the ROW_KEY of all its rows. */
static broken_list gather(const results *r, bool by_revision, lookup *by_row) {
  arena *a = r->arena;
  const lookup *breaks = results_breaks(a, r);
  lookup *alike = lookup_new(a, r->requirements.count);
  broken_list all = {0};
  list_each (row, r->requirements) {
    if (!verdict_is_broken(row->verdict))
      continue;
    texts key = TEXTS(row->id, row->role, verdict_names[row->verdict], row->waived ? "waived" : "",
                      by_revision ? row->revision : "");
    if (!lookup_first(alike, key))
      lookup_add(alike, key, list_add(a, all, arena_alloc(a, sizeof(broken_requirement))));
    broken_requirement *one = lookup_first(alike, key);
    list_add(a, one->rows, row);
    lookup_add(by_row, ROW_KEY(row), one);
    /* Where it is broken by itself, it has a cause of its own. */
    if (!one->shown || (one->shown->reported_with && !row->reported_with)) {
      one->shown = row;
      one->runs = lookup_all(breaks, ROW_KEY(row)).count;
    }
  }
  return all;
}

/* The first is the most specific, and so knows the harm best. Only a matter of security is never
 * told as less. */
static void join(const results *r, report_finding *f, broken_requirement *one) {
  const requirement_advice *own = &one->shown->advice;
  if (!f->broken.count) {
    f->advice = *own;
  } else if (own->harm == HARM_SECURITY && f->advice.harm != HARM_SECURITY) {
    f->advice.harm = own->harm;
    f->advice.matters = own->matters;
  }
  f->blocks = f->blocks || results_fail_by(r, one->shown);
  list_add(r->arena, f->broken, one);
}

#define CAUSE_KEY(row, by_revision)                                                                \
  TEXTS((row)->advice.cause ? (row)->advice.cause : (row)->id, (row)->role,                        \
        (row)->waived ? "waived" : "", (row)->advice.cause ? "" : verdict_names[(row)->verdict],   \
        (by_revision) ? (row)->revision : "")

report_findings findings_of(const results *r, bool by_revision) {
  arena *a = r->arena;
  lookup *by_row = lookup_new(a, r->requirements.count);
  broken_list all = gather(r, by_revision, by_row);
  if (!all.count)
    return (report_findings){0};
  qsort(all.items, all.count, sizeof(void *), compare_members);
  lookup *by_cause = lookup_new(a, all.count);
  report_findings findings = {0};
  list_each (one, all) {
    texts key = CAUSE_KEY(one->shown, by_revision);
    if (one->shown->reported_with)
      continue;
    if (!lookup_first(by_cause, key))
      lookup_add(by_cause, key, list_add(a, findings, arena_alloc(a, sizeof(report_finding))));
    join(r, lookup_first(by_cause, key), one);
  }
  list_each (one, all) {
    const requirement_row *row = one->shown;
    if (!row->reported_with)
      continue;
    const broken_requirement *other =
        lookup_first(by_row, TEXTS(row->reported_with, row->role, row->revision));
    join(r, lookup_first(by_cause, CAUSE_KEY(other->shown, by_revision)), one);
  }
  if (findings.count)
    qsort(findings.items, findings.count, sizeof(void *), compare_findings);
  return findings;
}

texts finding_revisions(arena *a, const broken_requirement *one) {
  texts revisions = {0};
  list_add(a, revisions, one->shown->revision);
  list_each (row, one->rows)
    texts_merge(a, &revisions, TEXTS(row->revision));
  return revisions;
}
