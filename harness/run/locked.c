#include "harness/run/locked.h"

static const char lack[] =
    "needs credentials, since the server answers 401: pass them with --header, or use --issuer";

static void settle(scenario_run *run, const char *reason) {
  run->verdict = VERDICT_NOT_EXERCISED;
  run->reason = reason;
  run->transcript = NULL;
}

void locked_hold_back(const scope *s, results *r) {
  list_each (run, r->scenarios) {
    if (!r->subject.locked || run->file)
      continue;
    if (!scope_pattern_matches("server/auth", run->name)) {
      settle(run, lack);
      /* Such a run must not pass for having been kept out. */
      run->control_failed = true;
    } else if (!s->revisions.count && !texts_has(r->subject.locked->presumed, run->revision)) {
      settle(run, "needs credentials, or --revision, to know that the server speaks this revision");
    }
  }
}

void locked_explain(const scope *s, results *r) {
  list_each (row, r->requirements) {
    if (r->subject.locked && row->passive && row->verdict == VERDICT_NOT_EXERCISED &&
        scope_list_allows(s->requirements, row->id))
      row->reason = lack;
  }
}
