/* What an entry of a baseline reaches, and whether the results saw all of that. */
#include <stdlib.h>
#include <string.h>

#include "harness/base/mem.h"
#include "harness/judge/baseline.h"
#include "harness/judge/results.h"
#include "harness/judge/row_index.h"

static bool narrows_to(const cJSON *entry, const char *key, const char *value) {
  return !json_get(entry, key) || json_text_is(entry, key, value);
}

static bool reaches_run(const cJSON *entry, const cJSON *run) {
  return scope_list_allows(json_get(entry, "scenarios"), json_text(run, "name")) &&
         narrows_to(entry, "transport", json_text(run, "transport"));
}

bool baseline_covers(const cJSON *entry, const cJSON *run, const cJSON *finding) {
  json_each (requirement, json_get(entry, "requirements")) {
    if (json_text_is(finding, "id", json_text(requirement, "id")))
      return reaches_run(entry, run) && narrows_to(entry, "role", json_text(run, "role")) &&
             narrows_to(entry, "revision", json_text(finding, "revision"));
  }
  return false;
}

static bool binds_at(const cJSON *entry, const cJSON *requirement, const cJSON *revision) {
  return cJSON_IsString(revision) && narrows_to(entry, "revision", revision->valuestring) &&
         json_has_text(json_get(requirement, "revisions"), revision->valuestring);
}

/* A run can fall back to an earlier revision than its own, and is then judged by that one. */
static bool might_break(const cJSON *entry, const cJSON *requirement, const cJSON *run) {
  if (!reaches_run(entry, run) ||
      !json_has_text(json_get(requirement, "transports"), json_text(run, "transport")) ||
      !(json_flag(requirement, "passive") ||
        json_has_text(json_get(run, "checks"), json_text(requirement, "id"))))
    return false;
  json_each (revision, json_get(requirement, "revisions")) {
    if (binds_at(entry, requirement, revision) &&
        strcmp(revision->valuestring, json_text(run, "revision")) <= 0)
      return true;
  }
  return false;
}

static bool selection_hides(const cJSON *selection, const cJSON *entry, const cJSON *requirement) {
  if (json_flag(selection, "skipped") ||
      !scope_list_allows(json_get(selection, "requirements"), json_text(requirement, "id")))
    return true;
  json_each (revision, json_get(selection, "revisions_left_out")) {
    if (binds_at(entry, requirement, revision))
      return true;
  }
  json_each (run, json_get(selection, "left_out")) {
    /* One that has its verdict was not to be played by any shard. */
    if (!json_get(run, "verdict") && might_break(entry, requirement, run))
      return true;
  }
  return false;
}

static bool concerns(const cJSON *selection, const cJSON *entry, const cJSON *requirement) {
  return narrows_to(entry, "role", json_text(selection, "role")) &&
         json_has_text(json_get(requirement, "roles"), json_text(selection, "role")) &&
         (!json_get(entry, "transport") ||
          scope_list_allows(json_get(selection, "transports"), json_text(entry, "transport")));
}

/* What one run of a subject left out, another run of it may have played. */
static bool is_seen_in_full(const cJSON *selections, const cJSON *selection, const cJSON *entry,
                            const cJSON *requirement) {
  const cJSON *transports = json_get(selection, "transports"); /* unknown for a skipped client */
  json_each (other, selections) {
    if (json_text_is(other, "role", json_text(selection, "role")) &&
        (!transports || cJSON_Compare(json_get(other, "transports"), transports, true)) &&
        !selection_hides(other, entry, requirement))
      return true;
  }
  return false;
}

static bool may_be_hidden(const cJSON *entry, const cJSON *requirement, const cJSON *results) {
  json_each (run, json_get(results, "scenarios")) {
    if ((verdict_of(run) == VERDICT_ERROR || json_flag(run, "control_failed")) &&
        narrows_to(entry, "role", json_text(run, "role")) && might_break(entry, requirement, run))
      return true;
  }
  /* Results without a selection, such as those of a recording, never tried to provoke a failure. */
  bool tried = false;
  const cJSON *selections = json_get(results, "selections");
  json_each (selection, selections) {
    if (!concerns(selection, entry, requirement))
      continue;
    if (!is_seen_in_full(selections, selection, entry, requirement))
      return true;
    tried = true;
  }
  return !tried;
}

static bool hides_nothing(const cJSON *entry, const cJSON *results) {
  json_each (requirement, json_get(entry, "requirements")) {
    if (may_be_hidden(entry, requirement, results))
      return false;
  }
  return true;
}

/* {id, place, entry} for each requirement of each entry. The caller owns the list, to which the
 * entries are lent. */
static cJSON *claims_of(const cJSON *baseline) {
  cJSON *claims = cJSON_CreateArray();
  int64_t place = 0;
  json_each (entry, baseline) {
    json_each (requirement, json_get(entry, "requirements")) {
      cJSON *claim = json_push(claims, cJSON_CreateObject());
      json_copy(claim, requirement, "id");
      json_set_integer(claim, "place", place);
      cJSON_AddItemReferenceToObject(claim, "entry", entry);
    }
    place++;
  }
  return claims;
}

typedef struct {
  bool is_exercised, is_broken;
} record;

static void note_finding(record *records, const row_index *claims, const cJSON *run,
                         const cJSON *finding) {
  for (const row_entry *claim = row_index_find(claims, finding); claim; claim = claim->next) {
    record *r = &records[json_integer(claim->row, "place")];
    if (!baseline_covers(json_get(claim->row, "entry"), run, finding))
      continue;
    r->is_exercised = true;
    r->is_broken = r->is_broken || verdict_of(finding) != VERDICT_PASS;
  }
}

/* What the findings say of each entry in turn. The caller frees the array. */
static record *records_of(const cJSON *baseline, const cJSON *results) {
  static const char *const members[] = {"id", NULL};
  record *records = mem_alloc((size_t)cJSON_GetArraySize(baseline) * sizeof *records);
  cJSON *claims = claims_of(baseline);
  row_index by_id = row_index_by(claims, members);
  json_each (run, by_id.count ? json_get(results, "scenarios") : NULL) {
    json_each (finding, json_get(run, "findings"))
      note_finding(records, &by_id, run, finding);
  }
  row_index_free(&by_id);
  cJSON_Delete(claims);
  return records;
}

bool *baseline_find_stale(const cJSON *baseline, const cJSON *results) {
  bool *stale = mem_alloc((size_t)cJSON_GetArraySize(baseline) * sizeof *stale);
  record *records = records_of(baseline, results);
  size_t place = 0;
  json_each (entry, results_are_complete(results) ? baseline : NULL) {
    record r = records[place];
    stale[place++] = r.is_exercised && !r.is_broken && !json_flag(entry, "flaky") &&
                     hides_nothing(entry, results);
  }
  free(records);
  return stale;
}
