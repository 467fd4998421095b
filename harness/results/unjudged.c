#include "harness/results/unjudged.h"

#include "harness/base/text.h"

/* Of all that goes by one name. */
typedef struct {
  verdict best;
  const char *reason;
} tally;

static void count(tally *t, verdict v, const char *reason) {
  if (v > t->best)
    *t = (tally){v, reason};
}

/* Returns whether nothing was judged. */
static bool report(results *r, const char *option, const char *name, tally t) {
  if (t.best >= VERDICT_PASS)
    return false;
  const char *message =
      arena_format(r->arena, "nothing of --%s %s was judged: %s", option, name,
                   t.reason ? t.reason : "none of it is for this subject, with these options");
  list_each (notice, r->notices) {
    if (text_is(notice->message, message))
      return true;
  }
  results_add_notice(r, "%s", message)->kind = "unjudged";
  return true;
}

/* A NULL allows any. */
static tally of_runs(const results *r, const char *name, const char *revision,
                     const char *transport) {
  tally t = {0};
  list_each (run, r->scenarios) {
    if ((!name || scope_pattern_matches(name, run->name)) &&
        (!revision || scope_pattern_matches(revision, run->revision)) &&
        (!transport || text_is(transport, run->transport)))
      count(&t, run->verdict, run->reason);
  }
  return t;
}

static tally of_rows(const results *r, const char *id, const char *profile) {
  tally t = {0};
  list_each (row, r->requirements) {
    if (id ? scope_pattern_matches(id, row->id)
           : row->profile && scope_pattern_matches(row->profile, profile))
      count(&t, row->verdict, row->reason);
  }
  return t;
}

void unjudged_report(const scope *s, const catalogue *c, results *r) {
  texts known = catalogue_scenario_names(c, NULL);
  bool any = false;
  list_each (pattern, s->scenarios) {
    /* A user's file may hold only requirements. */
    if (scope_pattern_matches_any(pattern, known))
      any |= report(r, "scenario", pattern, of_runs(r, pattern, NULL, NULL));
  }
  if (any)
    return;
  list_each (pattern, s->requirements)
    report(r, "requirement", pattern, of_rows(r, pattern, NULL));
  list_each (profile, s->profiles) {
    /* That one asks for whatever applies. */
    if (!text_is(profile, "all"))
      report(r, "profile", profile, of_rows(r, NULL, profile));
  }
  /* Nothing is missed where the subject has it, and no chosen scenario is for it. */
  list_each (revision, s->revisions) {
    tally t = of_runs(r, NULL, revision, NULL);
    if (t.best || !scope_pattern_matches_any(revision, r->subject.revisions))
      report(r, "revision", revision, t);
  }
  list_each (transport, s->transports) {
    tally t = of_runs(r, NULL, NULL, transport);
    if (t.best || !texts_has(r->subject.transports, transport))
      report(r, "transport", transport, t);
  }
}
