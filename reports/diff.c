/* What changed between two results, as text or as JSON. */
#include "harness/results/diff.h"

#include "harness/base/text.h"
#include "harness/results/report.h"
#include "reports/offer_changes.h"
#include "reports/outcome.h"
#include "reports/wording.h"

static const record_type change_type = RECORD_TYPE(
    change, {FIELD(change, id)}, {FIELD(change, name)}, {FIELD(change, role)},
    {FIELD(change, revision)}, {FIELD(change, transport)}, {FIELD(change, level)},
    {FIELD(change, change)}, {FIELD_AS(change, before, "old")}, {FIELD_AS(change, after, "new")});

static const record_type diff_type = RECORD_TYPE(
    diff, {FIELD_OF(diff, requirements, FIELD_RECORDS), .type = &change_type, .always = true},
    {FIELD_OF(diff, scenarios, FIELD_RECORDS), .type = &change_type, .always = true});

static void add_side(buf *out, const char *label, const results *r) {
  buf_printf(out, "%s  ", label);
  wording_judged(out, r);
  wording_catalogue(out, ", catalogue ", r);
  buf_puts(out, ", coverage ");
  outcome_add_coverage(out, r, " ");
  outcome_add_caveats(out, r);
  buf_putc(out, '\n');
}

static void add_changes(buf *out, const char *heading, changes list) {
  texts order = TEXTS("regressed", "improved", "changed", "added", "removed");
  if (list.count)
    buf_printf(out, "\n%s\n", heading);
  list_each (kind, order) {
    list_each (c, list) {
      if (!text_is(c->change, kind))
        continue;
      buf_printf(out, "%-10s ", kind);
      if (c->id)
        wording_format(out, "%s  (%s, %s, %s)", c->id, c->level, c->role, c->revision);
      else
        wording_format(out, "%s  (%s, %s)", c->name, c->revision, c->transport);
      wording_format(out, "  %s -> %s\n", c->before, c->after);
    }
  }
}

void report_diff(buf *out, const results *before, const results *after, bool as_json) {
  diff d = diff_results(before, after);
  bool has_server = !text_is(before->role, "client") && !text_is(after->role, "client");
  offer_changes offered =
      offer_changes_between(after->arena, before->subject.offers, after->subject.offers);
  if (as_json) {
    cJSON *json = record_write(&diff_type, &d);
    if (has_server)
      json_set(json, "offers", record_write(&offer_changes_type, &offered));
    wording_add_json(out, json);
    return;
  }
  add_side(out, "old", before);
  add_side(out, "new", after);
  if (has_server)
    text_list_offer_changes(out, after->arena, offered);
  add_changes(out, "Requirements", d.requirements);
  add_changes(out, "Scenario runs", d.scenarios);
  buf_printf(out, "\n%zu requirement(s) and %zu scenario run(s) changed\n", d.requirements.count,
             d.scenarios.count);
}
