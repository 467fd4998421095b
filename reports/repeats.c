#include "reports/repeats.h"

#include "reports/wording.h"

row_index repeats_of_requirements(const cJSON *results) {
  static const char *const members[] = {"id", "role", "verdict", "waived", "reason", NULL};
  return row_index_by(json_get(results, "requirements"), members);
}

row_index repeats_of_blockers(const cJSON *results) {
  static const char *const members[] = {"id", "role", "kind", "message", NULL};
  return row_index_by(json_get(json_get(results, "gate"), "blockers"), members);
}

row_index repeats_of_runs(const cJSON *results) {
  static const char *const members[] = {"verdict", "reason", NULL};
  return row_index_by(json_get(results, "scenarios"), members);
}

const row_entry *repeats_lead(const row_index *index, const cJSON *row) {
  const row_entry *first = row_index_find(index, row);
  return first && first->row == row ? first : NULL;
}

void repeats_add_revisions(buf *out, const row_entry *entry) {
  for (; entry; entry = entry->next)
    wording_fill(out, entry->next ? "{revision}, " : "{revision}", entry->row);
}

void repeats_add_field(buf *out, const char *indent, const row_entry *lead) {
  if (!lead || !lead->next || !json_get(lead->row, "revision"))
    return;
  buf_printf(out, "%salso at   ", indent);
  repeats_add_revisions(out, lead->next);
  buf_putc(out, '\n');
}
