#include "reports/migration.h"

#include <string.h>

#include "harness/base/text.h"
#include "reports/markdown_parts.h"
#include "reports/wording.h"

enum { MOST_SEEN = 8 };

static void add_step(buf *out, arena *a, const char *indent, const migration_step *step) {
  size_t shown = step->seen.count > MOST_SEEN ? MOST_SEEN : step->seen.count;
  buf seen = {0};
  texts_join(&seen, (texts){step->seen.items, shown}, "; ", "; ");
  if (shown < step->seen.count)
    buf_printf(&seen, "; and %zu more", step->seen.count - shown);
  wording_wrapped(out, indent, "seen", arena_take(a, &seen));
  wording_wrapped(out, indent, "change", step->change);
  wording_field(out, indent, "spec", step->link);
}

void text_list_migration(buf *out, const results *r) {
  const migration *m = &r->subject.migration;
  if (m->steps.count)
    wording_format(out, "\nMoving to %s would ask this of the server, by what this run saw:\n",
                   m->revision);
  list_each (step, m->steps) {
    wording_format(out, "MOVE  %s\n", step->title);
    add_step(out, r->arena, "      ", step);
  }
}

int markdown_add_migration(buf *out, const results *r) {
  const migration *m = &r->subject.migration;
  if (!m->steps.count)
    return 0;
  buf section = {0};
  buf lines = {0};
  /* Results may come from anywhere, and only digits and hyphens are sure to be no markup. */
  const char *revision = text_or_empty(m->revision);
  buf_printf(&section, "\n### Moving to %.*s\n\n", (int)strspn(revision, "0123456789-"), revision);
  buf_puts(&section, "What that revision would ask of the server, by what this run saw.\n\n");
  list_each (step, m->steps) {
    wording_format(&lines, lines.len ? "\n%s\n" : "%s\n", step->title);
    add_step(&lines, r->arena, "  ", step);
  }
  markdown_add_block(&section, arena_take(r->arena, &lines));
  return markdown_add_if_room(out, &section);
}
