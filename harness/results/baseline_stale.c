/* What an entry of a baseline covers, and whether the results saw all of that. */
#include <string.h>

#include "harness/base/text.h"
#include "harness/results/baseline.h"

static bool allows(const char *narrowed_to, const char *value) {
  return !narrowed_to || text_is(narrowed_to, value);
}

static bool covers_run(const baseline_entry *entry, const scenario_run *run) {
  return scope_list_allows(entry->scenarios, run->name) && allows(entry->transport, run->transport);
}

bool baseline_covers(const baseline_entry *entry, const scenario_run *run, const finding *f) {
  list_each (req, entry->requirements) {
    if (text_is(f->id, req->id))
      return covers_run(entry, run) && allows(entry->role, run->role) &&
             allows(entry->revision, f->revision);
  }
  return false;
}

/* A run can fall back to an earlier revision than its own, and is then judged by that one. */
static bool might_break(const baseline_entry *entry, const requirement *req,
                        const scenario_run *run) {
  if (!covers_run(entry, run) || !texts_has(req->on.transports, run->transport) ||
      !(req->passive || entry->scenario || texts_has(run->checks, req->id)))
    return false;
  list_each (revision, req->on.revisions) {
    if (allows(entry->revision, revision) && strcmp(revision, run->revision) <= 0)
      return true;
  }
  return false;
}

static bool selection_hides(const selection *s, const baseline_entry *entry,
                            const requirement *req) {
  if (s->skipped || !scope_list_allows(s->requirements, req->id))
    return true;
  list_each (revision, s->revisions_left_out) {
    if (allows(entry->revision, revision) && texts_has(req->on.revisions, revision))
      return true;
  }
  list_each (run, s->left_out) {
    /* One that has its verdict was not to be played by any shard. */
    if (!run->verdict && might_break(entry, req, run))
      return true;
  }
  return false;
}

static bool concerns(const selection *s, const baseline_entry *entry, const requirement *req) {
  return allows(entry->role, s->role) && applies_to_role(&req->on, s->role) &&
         (!entry->transport || scope_list_allows(s->transports, entry->transport));
}

/* What one run of a subject left out, another run of it may have played. The transports of a
 * skipped client are not known. */
static bool is_seen_in_full(const results *r, const selection *s, const baseline_entry *entry,
                            const requirement *req) {
  list_each (other, r->selections) {
    if (text_is(other->role, s->role) &&
        (!s->transports.count || texts_are(other->transports, s->transports)) &&
        !selection_hides(other, entry, req))
      return true;
  }
  return false;
}

static bool may_be_hidden(const baseline_entry *entry, const requirement *req, const results *r) {
  list_each (run, r->scenarios) {
    bool was_skipped = entry->scenario && run->verdict == VERDICT_NOT_EXERCISED;
    if ((run->verdict == VERDICT_ERROR || run->control_failed || was_skipped) &&
        allows(entry->role, run->role) && might_break(entry, req, run))
      return true;
  }
  /* Results without a selection, such as those of a recording, never tried to provoke a failure. */
  bool tried = false;
  list_each (s, r->selections) {
    if (!concerns(s, entry, req))
      continue;
    if (!is_seen_in_full(r, s, entry, req))
      return true;
    tried = true;
  }
  return !tried;
}

static bool is_stale(const baseline_entry *entry, const lookup *findings, const results *r) {
  bool is_exercised = false;
  list_each (req, entry->requirements) {
    pointers found = lookup_all(findings, TEXTS(req->id));
    for (size_t i = 0; i < found.count; i++) {
      const run_finding *one = found.items[i];
      if (!baseline_covers(entry, one->run, one->finding))
        continue;
      if (one->finding->verdict != VERDICT_PASS)
        return false;
      is_exercised = true;
    }
    if (may_be_hidden(entry, req, r))
      return false;
  }
  return is_exercised;
}

const bool *baseline_find_stale(baseline known, const results *r) {
  bool *stale = arena_alloc(r->arena, known.count * sizeof *stale);
  if (!known.count || !results_are_complete(r))
    return stale;
  arena scratch = {0};
  lookup *findings = lookup_new(&scratch, r->requirements.count);
  list_each (run, r->scenarios) {
    list_each (f, run->findings)
      lookup_add(findings, TEXTS(f->id), ARENA_COPY(&scratch, &(run_finding){run, f}));
  }
  for (size_t i = 0; i < known.count; i++)
    stale[i] = !known.items[i]->flaky && is_stale(known.items[i], findings, r);
  arena_free(&scratch);
  return stale;
}
