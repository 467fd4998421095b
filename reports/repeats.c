#include "reports/repeats.h"

#define BLOCKER_KEY(b) TEXTS((b)->id, (b)->role, (b)->kind, (b)->message)
#define RUN_KEY(run) TEXTS(verdict_names[(run)->verdict], (run)->reason)

/* A row of any type stands in the index as the address of its revision. */
repeats repeats_in(const results *r) {
  lookup *alike = lookup_new(r->arena, r->requirements.count + r->scenarios.count);
  list_each (row, r->requirements)
    lookup_add(alike, REPEAT_KEY(row), &row->revision);
  list_each (b, results_blockers(r))
    lookup_add(alike, BLOCKER_KEY(b), &b->revision);
  list_each (run, r->scenarios)
    lookup_add(alike, RUN_KEY(run), &run->revision);
  return (repeats){r->arena, alike};
}

static texts revisions_of(repeats all, texts key, const char *const *own) {
  texts revisions = {0};
  pointers rows = lookup_first(all.alike, key) == own ? lookup_all(all.alike, key) : (pointers){0};
  list_each (revision, rows)
    list_add(all.arena, revisions, *(const char **)revision);
  return revisions;
}

texts repeats_of_requirement(repeats all, const requirement_row *row) {
  return revisions_of(all, REPEAT_KEY(row), &row->revision);
}

texts repeats_of_blocker(repeats all, const blocker *b) {
  return revisions_of(all, BLOCKER_KEY(b), &b->revision);
}

texts repeats_of_run(repeats all, const scenario_run *run) {
  return revisions_of(all, RUN_KEY(run), &run->revision);
}
