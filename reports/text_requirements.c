#include "reports/text_requirements.h"

#include <stdlib.h>
#include <string.h>

#include "harness/base/text.h"
#include "reports/color.h"
#include "reports/wording.h"

enum { MOST_GAPS = 5, LEVEL_WIDTH = 8, HARM_WIDTH = 15 };

static size_t id_width(const results *r, verdict least) {
  size_t width = 0;
  list_each (row, r->requirements)
    width = row->verdict >= least && strlen(row->id) > width ? strlen(row->id) : width;
  return width + 2;
}

void text_list_requirements(buf *out, const results *r, report_style style) {
  /* A filtered run leaves most unexercised, which is no news to whoever filtered it. */
  verdict least = r->filtered ? VERDICT_PASS : VERDICT_NOT_APPLICABLE;
  size_t width = id_width(r, least);
  const requirement_row *previous = NULL;
  list_each (row, r->requirements) {
    if (row->verdict < least)
      continue;
    color_heading(out, style, row, previous);
    previous = row;
    color_verdict(out, style, row->verdict, row->waived,
                  r->filtered ? NARROW_VERDICT : WIDE_VERDICT);
    buf_putc(out, ' ');
    wording_padded(out, row->id, width);
    wording_padded(out, level_names[row->level], row->reason ? LEVEL_WIDTH : 0);
    wording_format(out, "%s\n", row->reason);
  }
}

/* `width` is that of the IDs, and `note` may be NULL. */
static void add_troubled(buf *out, const results *r, report_style style, const requirement_row *row,
                         size_t width, const char *note, texts revisions) {
  color_verdict(out, style, row->verdict, row->waived, NARROW_VERDICT);
  buf_putc(out, ' ');
  wording_padded(out, row->id, width);
  wording_padded(out, level_names[row->level], LEVEL_WIDTH);
  wording_padded(out, note, HARM_WIDTH);
  wording_list(out, "", revisions, ", ");
  if (text_is(r->role, "both"))
    wording_format(out, " (%s)", row->role);
  buf_putc(out, '\n');
}

void text_list_troubled(buf *out, const results *r, report_style style, report_findings findings,
                        repeats all) {
  size_t width = id_width(r, VERDICT_ERROR);
  buf_puts(out, findings.count || r->counts.requirements.of[VERDICT_ERROR] ? "\n" : "");
  list_each (f, findings) {
    list_each (one, f->broken)
      add_troubled(out, r, style, one->shown, width,
                   one == f->broken.items[0] ? harm_names[f->advice.harm] : "  same cause",
                   finding_revisions(r->arena, one));
  }
  list_each (row, r->requirements) {
    texts revisions = row->verdict == VERDICT_ERROR ? repeats_of_requirement(all, row) : (texts){0};
    if (revisions.count)
      add_troubled(out, r, style, row, width, NULL, revisions);
  }
}

typedef struct {
  const char *reason;
  int count;
} gap;

static int compare_gaps(const void *left, const void *right) {
  const gap *a = left;
  const gap *b = right;
  return a->count != b->count ? b->count - a->count : strcmp(a->reason, b->reason);
}

void text_list_gaps(buf *out, const results *r, repeats all) {
  lookup *by_reason = lookup_new(r->arena, r->requirements.count);
  gap *gaps = arena_alloc(r->arena, r->requirements.count * sizeof *gaps);
  size_t count = 0;
  list_each (row, r->requirements) {
    if (row->verdict == VERDICT_NOT_EXERCISED && repeats_of_requirement(all, row).count &&
        lookup_add(by_reason, TEXTS(row->reason), row))
      gaps[count++].reason = text_or_empty(row->reason);
  }
  for (size_t i = 0; i < count; i++)
    gaps[i].count = (int)lookup_all(by_reason, TEXTS(gaps[i].reason)).count;
  qsort(gaps, count, sizeof *gaps, compare_gaps);
  buf_puts(out, count ? "\nNot exercised\n" : "");
  int others = 0;
  for (size_t i = 0; i < count; i++) {
    if (i >= MOST_GAPS) {
      others += gaps[i].count;
      continue;
    }
    buf_printf(out, "%5d", gaps[i].count);
    wording_format(out, " %s\n", gaps[i].reason);
  }
  if (others)
    buf_printf(out, "%5d for other reasons, which -v and the reports of --out give\n", others);
}
