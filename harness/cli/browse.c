/* The "list" and "explain" commands, and loading the catalogue. */
#include <string.h>

#include "harness/base/text.h"
#include "harness/cli/cli.h"
#include "harness/results/report.h"
#include "harness/run/plan.h"

catalogue *cli_load_catalogue(arena *a, const run_options *run) {
  job describe = job_new(a, run, "describe");
  buf error = {0};
  catalogue *c = NULL;
  if (plan_check_files(describe.files, &error)) {
    /* The user's files run as they are loaded, under the limits that the options set. */
    cJSON *description = job_prepared_description(&describe);
    c = catalogue_new(a, description ? description : job_call(NULL, &describe));
    buf_puts(&error, c->error);
    list_each (sc, c->scenarios)
      buf_puts(&error, error.len ? NULL : sc->error);
    if (!error.len)
      plan_check_scope(&run->scope, c, &error);
  }
  return cli_no_error(&error) ? c : NULL;
}

static bool allows_any(texts patterns, texts names) {
  list_each (name, names) {
    if (scope_list_allows(patterns, name))
      return true;
  }
  return false;
}

static bool is_in_scope(const scope *s, const applicability *on) {
  return applies_to_role(on, s->role) && allows_any(s->revisions, on->revisions) &&
         allows_any(s->transports, on->transports);
}

static int wider(int width, const char *name) {
  return (int)strlen(name) > width ? (int)strlen(name) : width;
}

/* Each of these adds to both forms of the list. */

static void list_scenarios(const scope *s, const catalogue *c, cJSON *json, buf *text) {
  LIST(scenario) chosen = {0};
  int width = 0;
  list_each (sc, c->scenarios) {
    if (plan_selects(s, c, sc) && is_in_scope(s, &sc->on))
      width = wider(width, (list_add(c->arena, chosen, sc))->name);
  }
  list_each (sc, chosen) {
    cJSON_AddItemReferenceToArray(json, (cJSON *)sc->description);
    report_scenario_line(text, sc, width);
  }
}

static void list_requirements(const scope *s, const catalogue *c, cJSON *json, buf *text) {
  LIST(requirement) chosen = {0};
  int width = 0;
  list_each (req, c->requirements) {
    if (scope_list_allows(s->requirements, req->id) && is_in_scope(s, &req->on))
      width = wider(width, (list_add(c->arena, chosen, req))->id);
  }
  list_each (req, chosen) {
    cJSON_AddItemReferenceToArray(json, (cJSON *)req->description);
    report_requirement_line(text, req, width);
  }
}

static void list_names(texts names, cJSON *json, buf *text) {
  list_each (name, names) {
    json_push(json, cJSON_CreateString(name));
    text_add_printable(text, name, strlen(name));
    buf_putc(text, '\n');
  }
}

static void list_settings(named_texts settings, cJSON *json, buf *text) {
  list_each (setting, settings) {
    json_set(json, setting->name, cJSON_CreateRaw(setting->value));
    buf_printf(text, "%s  %s\n", setting->name, setting->value);
  }
}

static const char *only_operand(const options *o) {
  return o->operands.count == 1 ? o->operands.items[0] : "";
}

exit_status cli_list(options *o) {
  const char *what = only_operand(o);
  const catalogue *c = cli_load_catalogue(o->arena, &o->run);
  if (!c)
    return STATUS_USAGE;
  buf out = {0};
  cJSON *json =
      json_adopt(o->arena, text_is(what, "settings") ? cJSON_CreateObject() : cJSON_CreateArray());
  if (text_is(what, "scenarios"))
    list_scenarios(&o->run.scope, c, json, &out);
  else if (text_is(what, "requirements"))
    list_requirements(&o->run.scope, c, json, &out);
  else if (text_is(what, "profiles") || text_is(what, "revisions"))
    list_names(text_is(what, "profiles") ? c->profiles : c->revisions, json, &out);
  else if (text_is(what, "settings"))
    list_settings(c->settings, json, &out);
  else
    return cli_usage_error("list takes \"scenarios\" or \"requirements\", or else \"profiles\", "
                           "\"revisions\" or \"settings\"");
  if (text_is(o->run.format, "json")) {
    buf_clear(&out);
    json_print_pretty(&out, json);
  }
  return cli_print(&out, STATUS_PASSED);
}

exit_status cli_explain(options *o) {
  const char *id = only_operand(o);
  if (!*id || strchr(id, '/'))
    return cli_usage_error("explain takes one requirement ID; see \"mcpspar list requirements\"");
  const catalogue *c = cli_load_catalogue(o->arena, &o->run);
  if (!c)
    return STATUS_USAGE;
  buf out = {0};
  const requirement *req = catalogue_find(c, id);
  if (!req) {
    catalogue_add_unknown(c, &out, id);
    return cli_usage_error("%s", arena_take(o->arena, &out));
  }
  report_explanation(&out, req);
  return cli_print(&out, STATUS_PASSED);
}
