/* Setting a baseline against the results. */
#include "harness/judge/baseline.h"

#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "harness/judge/results.h"
#include "harness/judge/row_index.h"

static bool is_expired(const cJSON *entry) {
  char today[16];
  struct tm parts;
  strftime(today, sizeof today, "%Y-%m-%d", gmtime_r(&(time_t){time(NULL)}, &parts));
  return json_get(entry, "expires") && strcmp(json_text(entry, "expires"), today) < 0;
}

static void waive_finding(const cJSON *baseline, const cJSON *run, cJSON *finding) {
  cJSON_DeleteItemFromObjectCaseSensitive(finding, "waived");
  cJSON_DeleteItemFromObjectCaseSensitive(finding, "waiver");
  if (!verdict_is_broken(verdict_of(finding)))
    return;
  json_each (entry, baseline) {
    if (!baseline_covers(entry, run, finding) || is_expired(entry))
      continue;
    json_set_flag(finding, "waived", true);
    if (json_get(entry, "reason"))
      json_set_text(finding, "waiver", json_text(entry, "reason"));
  }
}

static void waive_run(cJSON *run, bool strict) {
  cJSON_DeleteItemFromObjectCaseSensitive(run, "waived");
  bool any = false;
  json_each (finding, json_get(run, "findings")) {
    if (verdict_blocks(finding, strict))
      return;
    any = any || (json_flag(finding, "waived") && verdict_of(finding) == verdict_of(run));
  }
  if (any)
    json_set_flag(run, "waived", true);
}

/* A requirement is waived if every break of it is. If not, its example is one that is not. */
static void waive_requirement(cJSON *row, const row_entry *first) {
  cJSON_DeleteItemFromObjectCaseSensitive(row, "waived");
  if (!first)
    return;
  const row_entry *unwaived = first;
  while (unwaived && json_flag(unwaived->row, "waived"))
    unwaived = unwaived->next;
  const cJSON *example = (unwaived ? unwaived : first)->row;
  results_set_example(row, json_get(example, "run"), json_get(example, "finding"));
  if (!unwaived)
    json_set_flag(row, "waived", true);
}

static void waive(const cJSON *baseline, cJSON *results) {
  json_each (run, json_get(results, "scenarios")) {
    json_each (finding, json_get(run, "findings"))
      waive_finding(baseline, run, finding);
  }
  cJSON *breaks = results_breaks(results);
  row_index index = row_index_of(breaks);
  json_each (row, json_get(results, "requirements")) {
    if (verdict_is_broken(verdict_of(row)))
      waive_requirement(row, row_index_find(&index, row));
  }
  row_index_free(&index);
  cJSON_Delete(breaks);
  json_set(results, "baseline", cJSON_Duplicate(baseline, true));
}

static void note(cJSON *results, const cJSON *entry, const char *remark) {
  cJSON *notice = json_push(json_list(results, "notices"), cJSON_CreateObject());
  json_set_format(notice, "message", "%s: the official scenario %s %s", json_text(entry, "where"),
                  json_text(entry, "id"), remark);
  json_set_text(notice, "kind", "baseline");
}

static void review(const cJSON *entry, bool is_stale, cJSON *results) {
  if (is_expired(entry)) {
    cJSON *blocker = results_add_blocker(results, "expired", entry);
    json_set_format(blocker, "message", "its entry at %s expired on %s", json_text(entry, "where"),
                    json_text(entry, "expires"));
    json_set_text(blocker, "advice", "fix the failure and take the entry out, or set a later date");
  } else if (!json_first(json_get(entry, "requirements"))) {
    if (json_text_is(results, "role", json_text(entry, "role")) ||
        json_text_is(results, "role", "both"))
      note(results, entry, "has no counterpart here, so its entry waives nothing");
  } else if (is_stale) {
    if (json_flag(entry, "partial"))
      note(results, entry, "passes as far as it has counterparts here");
    else
      json_push(json_list(results, "stale"), cJSON_Duplicate(entry, true));
  }
}

void baseline_apply(const cJSON *baseline, cJSON *results) {
  if (baseline)
    waive(baseline, results);
  json_each (run, json_get(results, "scenarios"))
    waive_run(run, json_flag(results, "strict"));
  const cJSON *entries = json_get(results, "baseline");
  bool *stale = baseline_find_stale(entries, results);
  size_t place = 0;
  json_each (entry, entries)
    review(entry, stale[place++], results);
  free(stale);
}
