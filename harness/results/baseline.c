/* Setting a baseline against the results. */
#include "harness/results/baseline.h"

#include <string.h>
#include <time.h>

#include "harness/base/text.h"

static bool is_expired(const baseline_entry *entry) {
  char today[16];
  struct tm parts;
  strftime(today, sizeof today, "%Y-%m-%d", gmtime_r(&(time_t){time(NULL)}, &parts));
  return entry->expires && strcmp(entry->expires, today) < 0;
}

const lookup *baseline_index(arena *a, baseline known) {
  lookup *entries = lookup_new(a, known.count);
  list_each (entry, known) {
    list_each (req, entry->requirements)
      lookup_add(entries, TEXTS(req->id), entry);
  }
  return entries;
}

static void waive_finding(const lookup *entries, const scenario_run *run, finding *f) {
  f->waived = false;
  f->detail.waiver = NULL;
  if (!verdict_is_broken(f->verdict))
    return;
  pointers named = lookup_all(entries, TEXTS(f->id));
  list_each (one, named) {
    const baseline_entry *entry = one;
    if (baseline_covers(entry, run, f) && !is_expired(entry)) {
      f->waived = true;
      f->detail.waiver = entry->reason ? entry->reason : f->detail.waiver;
    }
  }
}

static bool is_run_waived(const scenario_run *run, bool strict) {
  bool any = false;
  list_each (f, run->findings) {
    if (verdict_blocks(f->verdict, f->waived, strict))
      return false;
    any = any || (f->waived && f->verdict == run->verdict);
  }
  return any;
}

/* A requirement is waived if every break of it is. If not, its example is one that is not. */
static void waive_requirement(results *r, requirement_row *row, pointers breaks) {
  const run_finding *shown = list_first(breaks);
  for (size_t i = 0; i < breaks.count; i++) {
    const run_finding *other = breaks.items[i];
    bool is_alike = other->finding->waived == shown->finding->waived;
    shown =
        (is_alike ? results_is_plainer(*other, *shown) : shown->finding->waived) ? other : shown;
  }
  row->waived = shown && shown->finding->waived;
  if (shown)
    row->example = results_new_example(r, shown->run, shown->finding);
}

static void waive(baseline known, results *r) {
  const lookup *entries = baseline_index(r->arena, known);
  list_each (run, r->scenarios) {
    list_each (f, run->findings)
      waive_finding(entries, run, f);
  }
  const lookup *breaks = results_breaks(r->arena, r);
  list_each (row, r->requirements) {
    if (verdict_is_broken(row->verdict))
      waive_requirement(r, row, lookup_all(breaks, ROW_KEY(row)));
  }
  r->baseline = known;
}

static void note(results *r, const baseline_entry *entry, const char *words) {
  results_add_notice(r, "%s: the official scenario %s %s", entry->where, entry->id, words)->kind =
      "baseline";
}

static void review(baseline_entry *entry, bool is_stale, results *r) {
  if (is_expired(entry)) {
    const char *message =
        arena_format(r->arena, "its entry at %s expired on %s", entry->where, entry->expires);
    results_add_blocker(r,
                        (blocker){"expired", entry->id, entry->role, entry->revision, message,
                                  "fix the failure and take the entry out, or set a later date"});
  } else if (!entry->requirements.count) {
    if (text_is(r->role, entry->role) || text_is(r->role, "both"))
      note(r, entry, "has no counterpart here, so its entry waives nothing");
  } else if (is_stale && entry->partial) {
    note(r, entry, "passes as far as it has counterparts here");
  } else if (is_stale) {
    list_add(r->arena, r->stale, entry);
  }
}

void baseline_apply(const baseline *known, results *r) {
  if (known)
    waive(*known, r);
  list_each (run, r->scenarios)
    run->waived = is_run_waived(run, r->strict);
  const bool *stale = baseline_find_stale(r->baseline, r);
  list_each (entry, r->baseline)
    review(entry, *stale++, r);
}
