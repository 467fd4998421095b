#include "reports/own_tests.h"

#include "harness/base/text.h"
#include "reports/markdown_parts.h"
#include "reports/outcome.h"
#include "reports/wording.h"

/* What needs attention comes first. */
#define EFFECTS                                                                                    \
  TEXTS("failed", "overruled", "unknown", "skipped", "counted", "inapplicable", "unneeded")

enum { MOST_OF_AN_EFFECT = 20, EFFECT_WIDTH = 13 };

static const tested_requirements *told_in(const results *r) {
  return r->gate ? r->gate->own_tests : NULL;
}

void wording_own_tests(buf *out, const char *prefix, const results *r) {
  if (!told_in(r))
    return;
  buf_printf(out, "%s%d counted", prefix, own_tests_count(r, "counted"));
  texts effects = EFFECTS;
  list_each (effect, effects) {
    int count = text_is(effect, "counted") ? 0 : own_tests_count(r, effect);
    if (count)
      buf_printf(out, ", %d %s", count, effect);
  }
  if (own_tests_count(r, "counted")) {
    buf_puts(out, "; coverage with them is ");
    outcome_add_coverage(out, &(results){.coverage = told_in(r)->coverage}, " ");
  } else if (!told_in(r)->requirements.count) {
    buf_puts(out, ", since no test names a requirement");
  }
}

void wording_tested(buf *out, const tested_requirement *entry) {
  if (entry->reason)
    wording_format(out, "%s ", entry->reason);
  wording_format(out, "(%s", list_first(entry->tests));
  if (entry->tests.count > 1)
    buf_printf(out, ", and %zu more", entry->tests.count - 1);
  buf_putc(out, ')');
}

void own_tests_add_caveats(buf *out, const results *r) {
  int counted = own_tests_count(r, "counted");
  int failed = own_tests_count(r, "failed");
  if (counted)
    buf_printf(out, ", with %d counted from own tests", counted);
  if (failed)
    buf_printf(out, ", with %d failed in own tests", failed);
}

static void add_lines(buf *out, const char *prefix, const tested_requirements *told, bool all) {
  texts effects = EFFECTS;
  list_each (effect, effects) {
    int count = 0;
    list_each (entry, told->requirements) {
      if (!text_is(entry->effect, effect) || (++count > MOST_OF_AN_EFFECT && !all))
        continue;
      buf_printf(out, "%s%-*s", prefix, EFFECT_WIDTH, effect);
      wording_format(out, "%s  ", entry->requirement);
      wording_tested(out, entry);
      buf_putc(out, '\n');
    }
    if (count > MOST_OF_AN_EFFECT && !all)
      buf_printf(out, "%s%-*sand %d more, which results.json has\n", prefix, EFFECT_WIDTH, effect,
                 count - MOST_OF_AN_EFFECT);
  }
}

void text_list_own_tests(buf *out, const results *r, report_style style) {
  if (!told_in(r) || !told_in(r)->requirements.count)
    return;
  buf_puts(out, "\nThe project's own tests, which mcpspar did not run:\n");
  add_lines(out, "TEST  ", told_in(r), style.verbose);
}

int markdown_add_own_tests(buf *out, const results *r) {
  if (!told_in(r))
    return 0;
  buf section = {0};
  buf lines = {0};
  buf_puts(&section, "\n### The project's own tests\n\nmcpspar did not run these, and they are in "
                     "none of the figures above.\n\n");
  wording_own_tests(&lines, "", r);
  buf_puts(&lines, told_in(r)->requirements.count ? "\n\n" : "\n");
  add_lines(&lines, "", told_in(r), false);
  markdown_add_block(&section, arena_take(r->arena, &lines));
  return markdown_add_if_room(out, &section);
}
