#include "reports/comparison.h"

#include <ctype.h>

#include "harness/base/text.h"
#include "reports/outcome.h"
#include "reports/wording.h"

enum { LONGEST_FOLDER = 60 };

void report_folder(buf *out, const results *r, int position) {
  const char *words = arena_format(r->arena, " %s %s", text_or_empty(r->subject.name),
                                   text_or_empty(r->subject.version));
  size_t start = out->len;
  buf_printf(out, "%d", position);
  bool gap = false;
  for (const char *at = words; *at && out->len - start < LONGEST_FOLDER; at++) {
    bool plain =
        isalnum((unsigned char)*at) || (*at == '.' && !gap && isdigit((unsigned char)at[1]));
    if (plain)
      buf_printf(out, "%s%c", gap ? "-" : "", tolower((unsigned char)*at));
    gap = !plain;
  }
}

comparison comparison_of(results_list subjects) {
  arena *a = subjects.items[0]->arena;
  lookup *by_row = lookup_new(a, subjects.items[0]->requirements.count);
  lookup *by_part = lookup_new(a, subjects.count);
  requirement_rows parts = {0};
  for (size_t i = 0; i < subjects.count; i++) {
    list_each (row, subjects.items[i]->requirements) {
      comparison_line *line = lookup_first(by_row, ROW_KEY(row));
      if (!line) {
        line = ARENA_COPY(a, &(comparison_line){.row = row});
        line->cells =
            (requirement_rows){arena_alloc(a, subjects.count * sizeof(void *)), subjects.count};
        lookup_add(by_row, ROW_KEY(row), line);
        if (lookup_add(by_part, TEXTS(row->role, row->revision), line))
          list_add(a, parts, row);
      }
      line->cells.items[i] = row;
      line->differs |= !text_is(outcome_label(row), outcome_label(line->row));
    }
  }
  comparison lines = {0};
  list_each (part, parts) {
    pointers its = lookup_all(by_part, TEXTS(part->role, part->revision));
    list_each (line, its)
      list_add(a, lines, line);
  }
  return lines;
}

static cJSON *write_row(const requirement_row *row, texts members) {
  return record_write_some(cJSON_CreateObject(), &requirement_row_type, row, members);
}

static cJSON *write_cell(const requirement_row *cell) {
  return record_write_some(write_row(cell, TEXTS("verdict", "waived", "reason")), &example_type,
                           wording_example(cell), TEXTS("expected", "observed"));
}

cJSON *comparison_write(results_list subjects) {
  cJSON *json = cJSON_CreateObject();
  cJSON *entries = json_set(json, "subjects", cJSON_CreateArray());
  list_each (r, subjects) {
    buf folder = {0};
    cJSON *entry = json_push(entries, outcome_write(r, TEXTS("role", "subject", "catalogue",
                                                             "counts", "coverage", "exit_status")));
    report_folder(&folder, r, cJSON_GetArraySize(entries));
    json_set_text(entry, "folder", arena_take(r->arena, &folder));
  }
  cJSON *rows = json_set(json, "requirements", cJSON_CreateArray());
  comparison lines = comparison_of(subjects);
  list_each (line, lines) {
    cJSON *row = json_push(
        rows, write_row(line->row, TEXTS("id", "role", "revision", "level", "summary", "link")));
    cJSON *cells = json_set(row, "cells", cJSON_CreateArray());
    list_each (cell, line->cells)
      json_push(cells, cell ? write_cell(cell) : cJSON_CreateNull());
    json_set_flag(row, "differs", line->differs);
  }
  return json;
}
