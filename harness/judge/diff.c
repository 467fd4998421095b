#include "harness/judge/diff.h"

#include "harness/judge/row_index.h"
#include "harness/judge/verdict.h"

/* A scenario run that was played several times counts once, by its worst attempt. */
static const cJSON *find_worst(const row_index *rows, const cJSON *like) {
  const cJSON *worst = NULL;
  for (const row_entry *entry = row_index_find(rows, like); entry; entry = entry->next) {
    if (!worst || verdict_of(entry->row) > verdict_of(worst))
      worst = entry->row;
  }
  return worst;
}

static const char *name_change(const cJSON *before, const cJSON *after) {
  if (!before || (!after && verdict_of(before) != VERDICT_PASS))
    return before ? "removed" : "added";
  if (verdict_of(before) == VERDICT_PASS ||
      (verdict_blocks(after, true) && !verdict_blocks(before, true)))
    return "regressed";
  return verdict_of(after) == VERDICT_PASS ? "improved" : "changed";
}

static void set_state(cJSON *change, const char *key, const cJSON *row) {
  json_set_format(change, key, "%s%s", row ? verdict_name(verdict_of(row)) : "absent",
                  json_flag(row, "waived") ? " (known)" : "");
}

static void add_change(cJSON *changes, const cJSON *before, const cJSON *after) {
  if (before && after && verdict_of(before) == verdict_of(after) &&
      json_flag(before, "waived") == json_flag(after, "waived"))
    return;
  cJSON *change = json_push(changes, cJSON_CreateObject());
  json_copy(change, after ? after : before, "id", "name", "role", "revision", "transport", "level");
  json_set_text(change, "change", name_change(before, after));
  set_state(change, "old", before);
  set_state(change, "new", after);
}

static void add_changes(cJSON *changes, const cJSON *old_rows, const cJSON *new_rows) {
  row_index old_index = row_index_of(old_rows);
  row_index new_index = row_index_of(new_rows);
  json_each (row, new_rows) {
    if (find_worst(&new_index, row) == row)
      add_change(changes, find_worst(&old_index, row), row);
  }
  json_each (row, old_rows) {
    if (!find_worst(&new_index, row) && find_worst(&old_index, row) == row)
      add_change(changes, row, NULL);
  }
  row_index_free(&old_index);
  row_index_free(&new_index);
}

cJSON *diff_results(const cJSON *before, const cJSON *after) {
  static const char *const lists[] = {"requirements", "scenarios"};
  cJSON *diff = cJSON_CreateObject();
  for (size_t i = 0; i < sizeof lists / sizeof *lists; i++)
    add_changes(json_list(diff, lists[i]), json_get(before, lists[i]), json_get(after, lists[i]));
  return diff;
}
