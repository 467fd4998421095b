#include "harness/run/locked.h"

#include "harness/judge/results.h"

static const char lack[] =
    "needs credentials, since the server answers 401: pass them with --header, or use --issuer";

static const cJSON *lock_of(const cJSON *results) {
  return json_get(json_get(results, "subject"), "locked");
}

static void settle(cJSON *row, const char *reason) {
  verdict_set(row, VERDICT_NOT_EXERCISED, reason);
  cJSON_DeleteItemFromObjectCaseSensitive(row, "transcript");
}

void locked_hold_back(const scope *s, cJSON *results) {
  const cJSON *lock = lock_of(results);
  json_each (row, lock ? json_get(results, "scenarios") : NULL) {
    if (json_get(row, "file"))
      continue;
    if (!scope_pattern_matches("server/auth", json_text(row, "name"))) {
      settle(row, lack);
      /* Such a run must not pass for having been kept out. */
      json_set_flag(row, "control_failed", true);
    } else if (!json_first(s->revisions) &&
               !json_has_text(json_get(lock, "presumed"), json_text(row, "revision"))) {
      settle(row, "needs credentials, or --revision, to know that the server speaks this revision");
    }
  }
}

void locked_explain(const scope *s, cJSON *results) {
  json_each (row, lock_of(results) ? json_get(results, "requirements") : NULL) {
    if (json_flag(row, "passive") && verdict_of(row) == VERDICT_NOT_EXERCISED &&
        scope_list_allows(s->requirements, json_text(row, "id")))
      verdict_set(row, VERDICT_NOT_EXERCISED, lack);
  }
}
