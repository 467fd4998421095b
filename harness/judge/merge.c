#include "harness/judge/merge.h"

#include <stdlib.h>
#include <string.h>

#include "harness/base/mem.h"
#include "harness/base/text.h"
#include "harness/judge/gate.h"
#include "harness/judge/results.h"
#include "harness/judge/row_index.h"

static void add_new(cJSON *list, const cJSON *item) {
  json_each (other, list) {
    if (cJSON_Compare(other, item, true))
      return;
  }
  json_push(list, cJSON_Duplicate(item, true));
}

void merge_texts(cJSON *to, const cJSON *from, const char *key) {
  cJSON *list = cJSON_IsArray(json_get(from, key)) ? json_list(to, key) : NULL;
  json_each (item, list ? json_get(from, key) : NULL) {
    if (cJSON_IsString(item))
      add_new(list, item);
  }
}

/* The worst verdict wins, and an unwaived break over a waived one. A shard that left a requirement
 * to the others has no say on it. */
static int rank(const cJSON *row) {
  return json_flag(row, "deferred") ? -1 : 2 * (int)verdict_of(row) + !json_flag(row, "waived");
}

static void merge_requirement(cJSON *rows, cJSON *held, const cJSON *row) {
  int64_t met = json_integer(held, "met") + json_integer(row, "met");
  int64_t broken = json_integer(held, "broken") + json_integer(row, "broken");
  if (!held) {
    held = json_push(rows, cJSON_Duplicate(row, true));
  } else if (rank(row) > rank(held)) {
    /* In place, since an index points to it. */
    cJSON_Delete(held->child);
    held->child = NULL;
    json_each (member, row)
      json_copy(held, row, member->string);
  }
  if (verdict_of(held) >= VERDICT_PASS) {
    json_set_integer(held, "met", met);
    json_set_integer(held, "broken", broken);
  }
}

typedef struct {
  cJSON *row;
  size_t place;
} placed_row;

static int compare_rows(const void *left, const void *right) {
  const placed_row *a = left;
  const placed_row *b = right;
  static const char *const keys[] = {"role", "name", "revision", "id", "transport"};
  for (size_t i = 0; i < sizeof keys / sizeof *keys; i++) {
    int order = strcmp(json_text(a->row, keys[i]), json_text(b->row, keys[i]));
    if (order)
      return (order < 0) == text_is(keys[i], "revision") ? 1 : -1;
  }
  return a->place < b->place ? -1 : 1;
}

/* The order must not depend on that of the parts. The newest revision comes first, as in a run. */
static void sort_rows(cJSON *rows) {
  size_t count = (size_t)cJSON_GetArraySize(rows);
  placed_row *sorted = mem_alloc(count * sizeof *sorted);
  for (size_t i = 0; i < count; i++)
    sorted[i] = (placed_row){cJSON_DetachItemFromArray(rows, 0), i};
  qsort(sorted, count, sizeof *sorted, compare_rows);
  for (size_t i = 0; i < count; i++)
    json_push(rows, sorted[i].row);
  free(sorted);
}

static void merge_rows(cJSON *merged, const cJSON *part) {
  cJSON *rows = json_list(merged, "requirements");
  row_index held = row_index_of(rows);
  json_each (row, json_get(part, "requirements"))
    merge_requirement(rows, row_index_first(&held, row), row);
  row_index_free(&held);
  json_each (run, json_get(part, "scenarios"))
    json_push(json_list(merged, "scenarios"), cJSON_Duplicate(run, true));
}

static void merge_remarks(cJSON *merged, const cJSON *part) {
  json_each (problem, json_get(part, "problems")) {
    if (!json_get(part, "shard") || !json_text_is(problem, "kind", "empty"))
      add_new(json_list(merged, "problems"), problem);
  }
  /* What was said of the baseline or of one shard is said again of the whole, if it still holds. */
  json_each (notice, json_get(part, "notices")) {
    if (!json_text_is(notice, "kind", "baseline") && !json_text_is(notice, "kind", "shard"))
      add_new(json_list(merged, "notices"), notice);
  }
}

static void merge_head(cJSON *merged, const cJSON *part) {
  merge_texts(merged, part, "profiles");
  json_each (entry, json_get(part, "baseline"))
    add_new(json_list(merged, "baseline"), entry);
  gate_inherit_rules(merged, part);
  if (!json_get(merged, "catalogue"))
    json_copy(merged, part, "catalogue");
  if (json_flag(part, "strict"))
    json_set_flag(merged, "strict", true);
  if (json_flag(part, "interrupted"))
    json_set_flag(merged, "interrupted", true);
  if (!results_are_complete(part))
    json_set_flag(merged, "complete", false);
  if (*json_text(part, "started") &&
      strcmp(json_text(part, "started"), json_text(merged, "started")) < 0)
    json_copy(merged, part, "started");
  json_set_integer(merged, "duration_ms",
                   json_integer(merged, "duration_ms") + json_integer(part, "duration_ms"));
}

static void merge_selections(cJSON *merged, const cJSON *part, bool every_shard) {
  json_each (original, json_get(part, "selections")) {
    cJSON *selection = cJSON_Duplicate(original, true);
    cJSON *runs = json_get(selection, "left_out");
    for (cJSON *run = json_first(runs), *next; run; run = next) {
      next = run->next;
      if (every_shard && json_get(run, "shard"))
        cJSON_Delete(cJSON_DetachItemViaPointer(runs, run));
    }
    add_new(json_list(merged, "selections"), selection);
    cJSON_Delete(selection);
  }
}

static bool is_filtered(const cJSON *parts, const cJSON *merged) {
  json_each (part, parts) {
    if (!json_flag(part, "filtered"))
      return false;
  }
  json_each (selection, json_get(merged, "selections")) {
    if (!json_first(json_get(selection, "left_out")))
      return false;
  }
  return true;
}

static const char *role_of(const cJSON *rows) {
  const char *role = json_text(json_first(rows), "role");
  json_each (row, rows) {
    if (!json_text_is(row, "role", role))
      return "both";
  }
  return *role ? role : "both";
}

static void join_member(cJSON *subject, const cJSON *subjects, const char *key) {
  const char *client = json_text(json_get(subjects, "client"), key);
  const char *server = json_text(json_get(subjects, "server"), key);
  if (*client && *server && !text_is(client, server))
    json_set_format(subject, key, "%s + %s", client, server);
  else if (*client || *server)
    json_set_text(subject, key, *client ? client : server);
}

static void add_identity(cJSON *subjects, const cJSON *part, const char *role) {
  const cJSON *identity = merge_identity(part, role);
  if (identity && !json_get(subjects, role))
    json_copy(json_set(subjects, role, cJSON_CreateObject()), identity, "name", "version");
}

static void merge_subjects(cJSON *merged, const cJSON *parts) {
  cJSON *subject = json_get(merged, "subject");
  cJSON *subjects = cJSON_CreateObject();
  json_each (part, parts) {
    const cJSON *own = json_get(part, "subject");
    if (!json_first(subject) && cJSON_IsObject(own))
      subject = json_set(merged, "subject", cJSON_Duplicate(own, true));
    merge_texts(subject, own, "revisions");
    merge_texts(subject, own, "transports");
    add_identity(subjects, part, "client");
    add_identity(subjects, part, "server");
  }
  /* Reports take a subject without revisions for one that was never reached. */
  json_each (row, json_get(merged, "requirements")) {
    if (verdict_of(row) >= VERDICT_PASS)
      add_new(json_list(subject, "revisions"), json_get(row, "revision"));
  }
  join_member(subject, subjects, "name");
  join_member(subject, subjects, "version");
  /* Results of both roles say who played each, by which a later merge tells subjects apart. */
  if (json_text_is(merged, "role", "both"))
    json_copy(subject, subjects, "client", "server");
  cJSON_Delete(subjects);
}

cJSON *merge_results(const cJSON *parts, const cJSON *shard) {
  cJSON *merged = results_new(&(scope){.role = "both"});
  json_each (part, parts) {
    merge_head(merged, part);
    merge_rows(merged, part);
    merge_remarks(merged, part);
  }
  sort_rows(json_get(merged, "requirements"));
  sort_rows(json_get(merged, "scenarios"));
  json_set_text(merged, "role", role_of(json_get(merged, "requirements")));
  merge_subjects(merged, parts);
  bool every_shard = merge_check(parts, shard != NULL, merged);
  json_each (part, parts)
    merge_selections(merged, part, every_shard);
  json_set_flag(merged, "filtered", is_filtered(parts, merged));
  if (shard)
    json_set(merged, "shard", cJSON_Duplicate(shard, true));
  else if (!every_shard)
    json_set_flag(merged, "complete", false);
  return merged;
}
