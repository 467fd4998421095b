/* The catalogue in the terminal, for "list" and "explain". */
#include "harness/results/report.h"
#include "reports/wording.h"

#define NEXT_LINE "\n            "

void report_requirement_line(buf *out, const requirement *req, int width) {
  wording_padded(out, req->id, width + 2);
  buf_printf(out, "%-6s  %-6s  ", level_names[req->level],
             req->on.roles.count > 1 ? "both" : req->on.roles.items[0]);
  wording_format(out, "%s\n", req->summary);
}

void report_scenario_line(buf *out, const scenario *sc, int width) {
  wording_padded(out, sc->name, width + 2);
  wording_format(out, "%s\n", sc->title);
}

static void add_list(buf *out, const char *label, texts list, const char *separator) {
  if (!list.count)
    return;
  buf_printf(out, "  %-9s ", label);
  wording_list(out, "", list, separator);
  buf_putc(out, '\n');
}

void report_explanation(buf *out, const requirement *req) {
  wording_format(out, "%s\n  %s\n\n  level     %s: breaking it is a %s", req->id, req->summary,
                 level_names[req->level], verdict_names[requirement_verdict_when_broken(req)]);
  if (req->profile && !req->by_default)
    wording_list(out, ", under --profile ",
                 req->chosen_by.count ? req->chosen_by : TEXTS(req->profile), ", ");
  buf_putc(out, '\n');
  wording_field(out, "  ", "harm", harm_names[req->advice.harm]);
  wording_wrapped(out, "  ", "matters", advice_matters(&req->advice));
  wording_wrapped(out, "  ", "mend", req->advice.mend);
  list_each (known, req->sdk_defaults) {
    wording_wrapped(out, "  ", "SDK", known->cause);
    wording_wrapped(out, "  ", "", known->setting);
  }
  add_list(out, "binds", req->on.roles, ", ");
  add_list(out, "revisions", req->on.revisions, ", ");
  add_list(out, "over", req->on.transports, ", ");
  add_list(out, "needs", req->on.needs, ", ");
  wording_field(out, "  ", "status", req->partial ? "checked in part" : req->status);
  wording_field(out, "  ", "left out", req->partial);
  wording_field(out, "  ", "because", req->reason);
  wording_field(out, "  ", "reading", req->reading);
  wording_field(out, "  ", "rule", req->passive ? "watches the traffic of every scenario" : NULL);
  wording_field(out, "  ", "trigger", req->trigger);
  list_each (setting, req->settings)
    wording_format(out, "  setting   --set %s=%s\n", setting->name, setting->value);
  add_list(out, "scenarios", req->scenarios, NEXT_LINE);
  add_list(out, "cites", req->statements, NEXT_LINE);
  list_each (link, req->links)
    wording_field(out, "  ", link == req->links.items[0] ? "spec" : "", link->value);
}
