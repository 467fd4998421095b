#include "reports/comparison.h"

#include <ctype.h>
#include <stdlib.h>

#include "harness/base/mem.h"
#include "harness/base/text.h"
#include "harness/judge/row_index.h"
#include "reports/outcome.h"
#include "reports/repeats.h"

enum { LONGEST_FOLDER = 60 };

void comparison_add_folder(buf *out, const cJSON *results, int position) {
  const cJSON *subject = json_get(results, "subject");
  buf words = {0};
  buf_printf(&words, " %s %s", json_text(subject, "name"), json_text(subject, "version"));
  size_t start = out->len;
  buf_printf(out, "%d", position);
  bool gap = false;
  for (const char *at = words.data; *at && out->len - start < LONGEST_FOLDER; at++) {
    bool plain =
        isalnum((unsigned char)*at) || (*at == '.' && !gap && isdigit((unsigned char)at[1]));
    if (plain)
      buf_printf(out, "%s%c", gap ? "-" : "", tolower((unsigned char)*at));
    gap = !plain;
  }
  buf_free(&words);
}

static void add_subject(cJSON *list, const cJSON *results) {
  cJSON *entry = json_push(list, cJSON_CreateObject());
  buf folder = {0};
  comparison_add_folder(&folder, results, cJSON_GetArraySize(list));
  json_set_text(entry, "folder", buf_text(&folder));
  json_copy(entry, results, "role", "subject", "catalogue", "counts", "coverage", "exit_status");
  json_set(entry, "outcome", outcome_describe(results));
  buf_free(&folder);
}

static void add_cells(cJSON *row, const row_index *columns, size_t count) {
  const char *first = NULL;
  bool differs = false;
  for (size_t i = 0; i < count; i++) {
    const cJSON *own = row_index_first(&columns[i], row);
    cJSON *cell =
        json_push(json_list(row, "cells"), own ? cJSON_CreateObject() : cJSON_CreateNull());
    if (!own)
      continue;
    json_copy(cell, own, "verdict", "waived", "reason");
    json_copy(cell, json_get(own, "example"), "expected", "observed");
    first = first ? first : outcome_label(own);
    differs = differs || !text_is(first, outcome_label(own));
  }
  json_set_flag(row, "differs", differs);
}

/* Each row once, and those of one role and revision together, in the order of their first mention.
 */
static void add_rows(cJSON *rows, const cJSON *subjects) {
  static const char *const part[] = {"role", "revision", NULL};
  cJSON *all = cJSON_CreateArray();
  json_each (results, subjects) {
    json_each (row, json_get(results, "requirements"))
      cJSON_AddItemReferenceToArray(all, row);
  }
  row_index parts = row_index_by(all, part);
  row_index same = row_index_of(all);
  json_each (row, all) {
    for (const row_entry *own = repeats_lead(&parts, row); own; own = own->next) {
      if (repeats_lead(&same, own->row))
        json_copy(json_push(rows, cJSON_CreateObject()), own->row, "id", "role", "revision",
                  "level", "summary", "link");
    }
  }
  row_index_free(&same);
  row_index_free(&parts);
  cJSON_Delete(all);
}

cJSON *comparison_of(const cJSON *subjects) {
  cJSON *comparison = cJSON_CreateObject();
  cJSON *list = json_list(comparison, "subjects");
  cJSON *rows = json_list(comparison, "requirements");
  row_index *columns = mem_alloc((size_t)cJSON_GetArraySize(subjects) * sizeof *columns);
  size_t count = 0;
  json_each (results, subjects) {
    add_subject(list, results);
    columns[count++] = row_index_of(json_get(results, "requirements"));
  }
  add_rows(rows, subjects);
  json_each (row, rows)
    add_cells(row, columns, count);
  for (size_t i = 0; i < count; i++)
    row_index_free(&columns[i]);
  free(columns);
  return comparison;
}
