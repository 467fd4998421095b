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

static const char *name_change(const cJSON *old, const cJSON *new) {
  if (!old || (!new &&verdict_of(old) != VERDICT_PASS))
    return old ? "removed" : "added";
  if (verdict_of(old) == VERDICT_PASS || (verdict_blocks(new, true) && !verdict_blocks(old, true)))
    return "regressed";
  return verdict_of(new) == VERDICT_PASS ? "improved" : "changed";
}

static void set_state(cJSON *change, const char *key, const cJSON *row) {
  json_set_format(change, key, "%s%s", row ? verdict_name(verdict_of(row)) : "absent",
                  json_flag(row, "waived") ? " (known)" : "");
}

static void add_change(cJSON *changes, const cJSON *old, const cJSON *new) {
  if (old && new &&verdict_of(old) == verdict_of(new) &&
      json_flag(old, "waived") == json_flag(new, "waived"))
    return;
  cJSON *change = json_push(changes, cJSON_CreateObject());
  json_copy(change, new ? new : old, "id", "name", "role", "revision", "transport", "level");
  json_set_text(change, "change", name_change(old, new));
  set_state(change, "old", old);
  set_state(change, "new", new);
}

static void add_changes(cJSON *changes, const cJSON *old_rows, const cJSON *new_rows) {
  row_index before = row_index_of(old_rows);
  row_index after = row_index_of(new_rows);
  json_each (row, new_rows) {
    if (find_worst(&after, row) == row)
      add_change(changes, find_worst(&before, row), row);
  }
  json_each (row, old_rows) {
    if (!find_worst(&after, row) && find_worst(&before, row) == row)
      add_change(changes, row, NULL);
  }
  row_index_free(&before);
  row_index_free(&after);
}

cJSON *diff_results(const cJSON *old, const cJSON *new) {
  static const char *const lists[] = {"requirements", "scenarios"};
  cJSON *diff = cJSON_CreateObject();
  for (size_t i = 0; i < sizeof lists / sizeof *lists; i++)
    add_changes(json_list(diff, lists[i]), json_get(old, lists[i]), json_get(new, lists[i]));
  return diff;
}
