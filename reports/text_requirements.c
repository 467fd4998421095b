#include "reports/text_requirements.h"

#include <stdlib.h>
#include <string.h>

#include "harness/base/mem.h"
#include "harness/judge/verdict.h"
#include "reports/paint.h"
#include "reports/repeats.h"
#include "reports/wording.h"

enum { MOST_GAPS = 5, LEVEL_WIDTH = 8 };

static void add_padded(buf *out, const cJSON *row, const char *key, size_t width) {
  size_t end = out->len + width;
  wording_member(out, row, key);
  buf_printf(out, "%*s", out->len < end ? (int)(end - out->len) : 0, "");
}

static size_t id_width(const cJSON *results, verdict least) {
  size_t width = 0;
  json_each (row, json_get(results, "requirements")) {
    size_t len = verdict_of(row) >= least ? strlen(json_text(row, "id")) : 0;
    width = len > width ? len : width;
  }
  return width + 2;
}

void text_list_requirements(buf *out, const cJSON *results, report_style style) {
  /* A filtered run leaves most unexercised, which is no news to whoever filtered it. */
  bool brief = json_flag(results, "filtered");
  verdict least = brief ? VERDICT_PASS : VERDICT_NOT_APPLICABLE;
  size_t width = id_width(results, least);
  const cJSON *previous = NULL;
  json_each (row, json_get(results, "requirements")) {
    if (verdict_of(row) < least)
      continue;
    paint_part(out, style, row, previous);
    previous = row;
    paint_verdict(out, style, row, brief ? PAINT_NARROW : PAINT_WIDE);
    buf_putc(out, ' ');
    add_padded(out, row, "id", width);
    add_padded(out, row, "level", json_get(row, "reason") ? LEVEL_WIDTH : 0);
    wording_member(out, row, "reason");
    buf_putc(out, '\n');
  }
}

int text_urgency(const cJSON *results, const cJSON *row) {
  if (verdict_of(row) <= VERDICT_PASS)
    return -1;
  if (json_flag(row, "waived"))
    return TEXT_KNOWN;
  return verdict_of(row) == VERDICT_WARN && !json_flag(results, "strict");
}

void text_list_troubled(buf *out, const cJSON *results, report_style style) {
  row_index repeats = repeats_of_requirements(results);
  size_t width = id_width(results, VERDICT_ERROR);
  const char *separator = "\n";
  for (int urgency = 0; urgency <= TEXT_KNOWN; urgency++) {
    json_each (row, json_get(results, "requirements")) {
      const row_entry *lead =
          text_urgency(results, row) == urgency ? repeats_lead(&repeats, row) : NULL;
      if (!lead)
        continue;
      buf_puts(out, separator);
      separator = "";
      paint_verdict(out, style, row, PAINT_NARROW);
      buf_putc(out, ' ');
      add_padded(out, row, "id", width);
      add_padded(out, row, "level", LEVEL_WIDTH);
      repeats_add_revisions(out, lead);
      wording_fill(out, json_text_is(results, "role", "both") ? " ({role})\n" : "\n", row);
    }
  }
  row_index_free(&repeats);
}

typedef struct {
  const row_entry *first;
  int count;
} gap;

static int compare_gaps(const void *left, const void *right) {
  const gap *a = left;
  const gap *b = right;
  return a->count != b->count ? b->count - a->count : strcmp(a->first->key, b->first->key);
}

void text_list_gaps(buf *out, const cJSON *results) {
  static const char *const members[] = {"verdict", "reason", NULL};
  row_index reasons = row_index_by(json_get(results, "requirements"), members);
  gap *gaps = mem_alloc(reasons.count * sizeof *gaps);
  size_t count = 0;
  for (size_t i = 0; i < reasons.count; i++) {
    const row_entry *entry = &reasons.entries[i];
    if (verdict_of(entry->row) != VERDICT_NOT_EXERCISED)
      continue;
    if (!count || !entry[-1].next)
      gaps[count++].first = entry;
    gaps[count - 1].count++;
  }
  qsort(gaps, count, sizeof *gaps, compare_gaps);
  buf_puts(out, count ? "\nNot exercised\n" : "");
  int others = 0;
  for (size_t i = 0; i < count; i++) {
    if (i >= MOST_GAPS) {
      others += gaps[i].count;
      continue;
    }
    buf_printf(out, "%5d ", gaps[i].count);
    wording_fill(out, "{reason}\n", gaps[i].first->row);
  }
  if (others)
    buf_printf(out, "%5d for other reasons, which -v and the reports of --out give\n", others);
  free(gaps);
  row_index_free(&reasons);
}
