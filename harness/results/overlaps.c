/* Finds the requirements that one fault breaks together. The specification often says a thing
 * twice, so each keeps its verdict, but reports tell the fault under one of them. */
#include "harness/base/text.h"
#include "harness/results/results.h"

/* The message at which it first broke, in each scenario run that broke it. NULL if that is unknown.
 */
static const char *places_of(arena *a, pointers breaks) {
  buf places = {0};
  for (size_t i = 0; i < breaks.count; i++) {
    const run_finding *one = breaks.items[i];
    texts events = one->finding->detail.events;
    if (!events.count) {
      buf_free(&places);
      return NULL;
    }
    buf_printf(&places, "%p#%s ", (const void *)one->run, events.items[events.count - 1]);
  }
  return places.len ? arena_take(a, &places) : NULL;
}

/* The one that is about less says more of what is wrong. */
static bool says_more(const requirement_row *row, const requirement_row *other) {
  if (row->verdict != other->verdict)
    return row->verdict > other->verdict;
  return row->passive != other->passive ? !row->passive : row->met < other->met;
}

void results_mark_overlaps(results *r) {
  arena scratch = {0};
  const lookup *breaks = results_breaks(&scratch, r);
  lookup *by_places = lookup_new(&scratch, r->requirements.count);
  LIST(requirement_rows) groups = {0};
  list_each (row, r->requirements) {
    row->reported_with = NULL;
    const char *places = places_of(&scratch, lookup_all(breaks, ROW_KEY(row)));
    if (!places || !verdict_is_broken(row->verdict))
      continue;
    texts key = TEXTS(places, row->revision, row->waived ? "waived" : "");
    if (!lookup_first(by_places, key))
      lookup_add(by_places, key,
                 list_add(&scratch, groups, arena_alloc(&scratch, sizeof(requirement_rows))));
    requirement_rows *group = lookup_first(by_places, key);
    list_add(&scratch, *group, row);
  }
  list_each (group, groups) {
    requirement_row *chosen = group->items[0];
    list_each (row, *group)
      chosen = says_more(row, chosen) ? row : chosen;
    list_each (row, *group)
      row->reported_with = row == chosen ? NULL : chosen->id;
  }
  arena_free(&scratch);
}
