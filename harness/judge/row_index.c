#include "harness/judge/row_index.h"

#include <stdlib.h>
#include <string.h>

#include "harness/base/mem.h"
#include "harness/base/text.h"

/* Each text goes behind its length, so that no two rows that differ have one key. */
static char *key_of(const cJSON *row, const char *const *members) {
  buf key = {0};
  for (const char *const *member = members; *member; member++) {
    const char *text = json_flag(row, *member) ? "true" : json_text(row, *member);
    buf_printf(&key, "%zu:%s", strlen(text), text);
  }
  return key.data;
}

static int compare_entries(const void *left, const void *right) {
  const row_entry *a = left;
  const row_entry *b = right;
  int order = strcmp(a->key, b->key);
  return order ? order : (a->place > b->place) - (a->place < b->place);
}

row_index row_index_by(const cJSON *rows, const char *const *members) {
  row_index index = {members, mem_alloc((size_t)cJSON_GetArraySize(rows) * sizeof(row_entry)), 0};
  json_each (row, rows) {
    index.entries[index.count] = (row_entry){row, NULL, key_of(row, members), index.count};
    index.count++;
  }
  qsort(index.entries, index.count, sizeof *index.entries, compare_entries);
  for (size_t i = 1; i < index.count; i++) {
    if (text_is(index.entries[i - 1].key, index.entries[i].key))
      index.entries[i - 1].next = &index.entries[i];
  }
  return index;
}

row_index row_index_of(const cJSON *rows) {
  static const char *const members[] = {"id", "name", "role", "revision", "transport", NULL};
  return row_index_by(rows, members);
}

void row_index_free(row_index *index) {
  for (size_t i = 0; i < index->count; i++)
    free(index->entries[i].key);
  free(index->entries);
}

const row_entry *row_index_find(const row_index *index, const cJSON *like) {
  char *key = key_of(like, index->members);
  size_t low = 0;
  for (size_t high = index->count; low < high;) {
    size_t middle = low + (high - low) / 2;
    if (strcmp(index->entries[middle].key, key) < 0)
      low = middle + 1;
    else
      high = middle;
  }
  bool found = low < index->count && text_is(index->entries[low].key, key);
  free(key);
  return found ? &index->entries[low] : NULL;
}

cJSON *row_index_first(const row_index *index, const cJSON *like) {
  const row_entry *entry = row_index_find(index, like);
  return entry ? entry->row : NULL;
}
