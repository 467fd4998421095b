/* The verdict on each requirement, from all the scenario runs. */
#include <inttypes.h>

#include "harness/base/text.h"
#include "harness/results/verdicts.h"

typedef struct {
  verdict verdict;
  int64_t met, broken;
  const scenario_run *run; /* the one behind the verdict */
  const finding *finding;
  const scenario_run *closest; /* of the runs that name the requirement */
} tally;

static tally *tally_of(arena *a, lookup *tallies, const char *id, const char *revision) {
  if (!lookup_first(tallies, TEXTS(id, revision)))
    lookup_add(tallies, TEXTS(id, revision),
               ARENA_COPY(a, &(tally){.verdict = VERDICT_NOT_EXERCISED}));
  return lookup_first(tallies, TEXTS(id, revision));
}

static void count_verdict(tally *t, verdict v, const scenario_run *run, const finding *f) {
  bool is_plainer = v == t->verdict && verdict_is_broken(v) &&
                    results_is_plainer((run_finding){run, f}, (run_finding){t->run, t->finding});
  if (v > t->verdict || is_plainer) {
    t->verdict = v;
    t->run = run;
    t->finding = f;
  }
}

/* Another scenario's traffic can break a requirement that needs provoking, but does not try it.
 * Observed traffic and a gateway's have no scenarios for it, and count as they are. */
static bool is_unprovoked(const catalogue *c, const scenario_run *run, const finding *f) {
  if (f->verdict != VERDICT_PASS || !run->checks.count || text_is(run->role, "gateway") ||
      texts_has(run->checks, f->id))
    return false;
  const requirement *req = catalogue_find(c, f->id);
  return req && req->provoked;
}

static void count_run(arena *a, const catalogue *c, lookup *tallies, const scenario_run *run) {
  list_each (f, run->findings) {
    if (is_unprovoked(c, run, f))
      continue;
    tally *t = tally_of(a, tallies, f->id, f->revision);
    t->met += f->met;
    t->broken += f->broken;
    count_verdict(t, f->verdict, run, f);
  }
  list_each (id, run->checks) {
    tally *t = tally_of(a, tallies, id, run->revision);
    if (run->verdict == VERDICT_ERROR)
      count_verdict(t, VERDICT_ERROR, run, NULL);
    if (!t->closest ||
        (t->closest->verdict == VERDICT_NOT_APPLICABLE && run->verdict != VERDICT_NOT_APPLICABLE))
      t->closest = run;
  }
}

/* A requirement that binds both sides is checked by scenarios of each. */
static const char *scenario_for(const requirement *req, const char *role) {
  list_each (name, req->scenarios) {
    if (scope_pattern_matches(role, name))
      return name;
  }
  return req->scenarios.items[0];
}

static void explain_unexercised(const verdict_basis *b, const requirement *req,
                                const scenario_run *closest, requirement_row *row) {
  bool whole_plan = !b->scope->scenarios.count && !b->scope->transports.count;
  row->verdict = VERDICT_NOT_EXERCISED;
  if (text_is(req->status, "unchecked")) {
    row->reason = arena_format(b->arena, "has no check yet: %s", req->reason);
  } else if (!scope_list_allows(b->scope->requirements, req->id)) {
    row->reason = "left out by --requirement";
  } else if (!subject_was_reached(b->subject)) {
    row->reason = "needs a subject that can be reached";
  } else if (closest && text_has_any(closest->reason) && !(req->passive && req->trigger)) {
    row->reason = closest->reason;
    if (whole_plan && closest->verdict == VERDICT_NOT_APPLICABLE)
      row->verdict = VERDICT_NOT_APPLICABLE;
  } else if (req->trigger) {
    row->reason = arena_format(b->arena, "needs %s", req->trigger);
  } else if (closest) {
    row->reason = arena_format(
        b->arena, "needs traffic that the subject did not send in scenario %s", closest->name);
  } else if (req->scenarios.count && texts_has(req->on.roles, b->scope->role)) {
    row->reason = arena_format(b->arena, "needs scenario %s", scenario_for(req, b->scope->role));
  } else {
    row->reason = "needs traffic that its rule looks at";
  }
}

static requirement_row row_of(const verdict_basis *b, const tally *t, const requirement *req,
                              const char *revision, results *r) {
  requirement_row row = {.id = req->id,
                         .role = b->scope->role,
                         .revision = revision,
                         .level = req->level,
                         .profile = req->profile,
                         .summary = req->summary,
                         .passive = req->passive,
                         .unobservable = text_is(req->status, "unobservable"),
                         .link = text_or_empty(named_text_find(req->links, revision)),
                         .reason = scope_exemption(b->arena, b->scope, b->subject, req, revision)};
  if (row.reason) {
    row.verdict = VERDICT_NOT_APPLICABLE;
  } else if (!t->run || !scope_list_allows(b->scope->requirements, req->id)) {
    explain_unexercised(b, req, t->closest, &row);
  } else {
    row.verdict = t->verdict;
    row.met = t->met;
    row.broken = t->broken;
    row.example = results_new_example(r, t->run, t->finding);
    if (t->verdict == VERDICT_ERROR)
      row.reason = arena_format(b->arena, "scenario %s ended in an error", t->run->name);
  }
  return row;
}

/* A rule that has judged something, or a check that needs the feature, shows that it is there. */
static const requirement_row *disproof_of(const verdict_basis *b, const missing_feature *l,
                                          const results *r) {
  list_each (row, r->requirements) {
    if (row->verdict >= VERDICT_PASS && texts_has(l->requirements, row->id) &&
        (row->passive || catalogue_find(b->catalogue, row->id)->on.needs.count))
      return row;
  }
  return NULL;
}

/* What was judged stays so, and so a lack hides no failure. */
static void apply_lacks(const verdict_basis *b, missing_features lacking, results *r) {
  list_each (l, lacking) {
    const requirement_row *disproof = disproof_of(b, l, r);
    list_each (row, r->requirements) {
      if (row->verdict != VERDICT_NOT_EXERCISED || !texts_has(l->requirements, row->id))
        continue;
      row->verdict = disproof ? row->verdict : VERDICT_NOT_APPLICABLE;
      row->reason = disproof ? arena_format(b->arena, "%s; %s, but %s was judged", row->reason,
                                            l->reason, disproof->id)
                             : l->reason;
    }
  }
}

void verdicts_of_requirements(const verdict_basis *basis, scenario_runs runs, results *r) {
  const catalogue *c = basis->catalogue;
  r->catalogue.version = arena_format(r->arena, "%" PRId64, c->version);
  arena scratch = {0};
  lookup *tallies = lookup_new(&scratch, c->requirements.count * c->revisions.count);
  list_each (run, runs)
    count_run(&scratch, c, tallies, run);
  list_each (revision, c->revisions) {
    list_each (req, c->requirements) {
      if (!scope_list_allows(basis->scope->revisions, revision) ||
          !applies_to_role(&req->on, basis->scope->role) || !texts_has(req->on.revisions, revision))
        continue;
      requirement_row row =
          row_of(basis, tally_of(&scratch, tallies, req->id, revision), req, revision, r);
      list_add(r->arena, r->requirements, ARENA_COPY(r->arena, &row));
    }
  }
  apply_lacks(basis, basis->subject->lacking, r);
  apply_lacks(basis, basis->scope->lacking, r);
  arena_free(&scratch);
}
