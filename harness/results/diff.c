#include "harness/results/diff.h"

typedef struct {
  change what;
  verdict verdict;
  bool waived;
} state;

/* One list of one of the results. */
typedef struct {
  LIST(state) states;
  lookup *by_key;
} side;

#define KEY(s)                                                                                     \
  TEXTS((s)->what.id, (s)->what.name, (s)->what.role, (s)->what.revision, (s)->what.transport)

/* A scenario run that was played several times counts once, by its worst attempt. */
static void add_state(arena *a, side *to, state added) {
  state *held = lookup_first(to->by_key, KEY(&added));
  if (!held)
    lookup_add(to->by_key, KEY(&added), list_add(a, to->states, ARENA_COPY(a, &added)));
  else if (added.verdict > held->verdict)
    *held = added;
}

static side requirements_of(const results *r) {
  side s = {.by_key = lookup_new(r->arena, r->requirements.count)};
  list_each (row, r->requirements) {
    change what = {.id = row->id,
                   .role = row->role,
                   .revision = row->revision,
                   .level = level_names[row->level]};
    add_state(r->arena, &s, (state){what, row->verdict, row->waived});
  }
  return s;
}

static side runs_of(const results *r) {
  side s = {.by_key = lookup_new(r->arena, r->scenarios.count)};
  list_each (run, r->scenarios) {
    change what = {.name = run->name,
                   .role = run->role,
                   .revision = run->revision,
                   .transport = run->transport};
    add_state(r->arena, &s, (state){what, run->verdict, run->waived});
  }
  return s;
}

static bool blocks(const state *s) {
  return verdict_blocks(s->verdict, s->waived, true);
}

static const char *name_change(const state *before, const state *after) {
  if (!before)
    return "added";
  if (before->verdict == VERDICT_PASS || (after && blocks(after) && !blocks(before)))
    return "regressed";
  return !after ? "removed" : after->verdict == VERDICT_PASS ? "improved" : "changed";
}

static const char *name_state(arena *a, const state *s) {
  return s ? arena_format(a, "%s%s", verdict_names[s->verdict], s->waived ? " (known)" : "")
           : "absent";
}

static change *new_change(arena *a, change what, const state *before, const state *after) {
  what.change = name_change(before, after);
  what.before = name_state(a, before);
  what.after = name_state(a, after);
  return ARENA_COPY(a, &what);
}

static changes compare(arena *a, side before, side after) {
  changes found = {0};
  list_each (now, after.states) {
    const state *then = lookup_first(before.by_key, KEY(now));
    if (!then || then->verdict != now->verdict || then->waived != now->waived)
      list_add(a, found, new_change(a, now->what, then, now));
  }
  list_each (then, before.states) {
    if (!lookup_first(after.by_key, KEY(then)))
      list_add(a, found, new_change(a, then->what, then, NULL));
  }
  return found;
}

diff diff_results(const results *before, const results *after) {
  return (diff){compare(after->arena, requirements_of(before), requirements_of(after)),
                compare(after->arena, runs_of(before), runs_of(after))};
}
