/* The "list" and "explain" commands. */
#include <stdlib.h>
#include <string.h>

#include "harness/base/text.h"
#include "harness/cli/cli.h"
#include "harness/run/hearing.h"
#include "harness/run/matrix.h"
#include "harness/script/script.h"
#include "reports/wording.h"

static const char *first_load_error(const cJSON *description) {
  json_each (scenario, json_get(description, "scenarios")) {
    if (json_get(scenario, "error"))
      return json_text(scenario, "error");
  }
  return json_text(description, "error");
}

/* The user's files run as they are loaded, under the limits that the options set. */
static cJSON *describe(const run_options *run) {
  cJSON *job = hearing_new_job(run, "describe");
  cJSON *description = script_call(NULL, "harness.lua.commands.main", job);
  cJSON_Delete(job);
  return description;
}

catalogue *cli_load_catalogue(const run_options *run) {
  const scope *s = &run->scope;
  buf error = {0};
  catalogue *c = NULL;
  cJSON *files = matrix_user_files(s, &error);
  if (files) {
    cJSON *description =
        run_prepared_description((const char *)description_file[0].source, files, s->catalogue);
    description = description ? description : describe(run);
    cJSON_Delete(files);
    buf_puts(&error, first_load_error(description));
    c = catalogue_new(description);
  }
  if (error.len || !matrix_check_scope(s, c, &error)) {
    cli_usage_error("%s", buf_text(&error));
    catalogue_free(c);
    c = NULL;
  }
  buf_free(&error);
  return c;
}

static bool has_any(const cJSON *item, const char *key, const cJSON *chosen) {
  json_each (value, json_get(item, key)) {
    if (scope_list_allows(chosen, value->valuestring))
      return true;
  }
  return false;
}

static void add_joined(buf *out, const cJSON *list, const char *separator) {
  json_each (item, list) {
    text_add_printable(out, item->valuestring, strlen(item->valuestring));
    buf_puts(out, item->next ? separator : "");
  }
}

static cJSON *select_items(const scope *s, const catalogue *c, bool scenarios) {
  cJSON *items = cJSON_CreateArray();
  json_each (item, scenarios ? catalogue_scenarios(c) : catalogue_requirements(c)) {
    bool selected = scenarios ? matrix_selects(s, c, item)
                              : scope_has_role(s, item) &&
                                    scope_list_allows(s->requirements, json_text(item, "id"));
    if (selected && has_any(item, "revisions", s->revisions) &&
        has_any(item, "transports", s->transports))
      cJSON_AddItemReferenceToArray(items, item);
  }
  return items;
}

static void add_table(buf *out, const cJSON *items, bool scenarios) {
  const char *key = scenarios ? "name" : "id";
  int width = 0;
  json_each (item, items) {
    int len = (int)strlen(json_text(item, key));
    width = len > width ? len : width;
  }
  json_each (item, items) {
    wording_member(out, item, key);
    buf_printf(out, "%*s  ", width - (int)strlen(json_text(item, key)), "");
    if (!scenarios) {
      const cJSON *role = json_first(json_get(item, "roles"));
      buf_printf(out, "%-6s  %-6s  ", json_text(item, "level"),
                 role->next ? "both" : role->valuestring);
    }
    wording_member(out, item, scenarios ? "title" : "summary");
    buf_putc(out, '\n');
  }
}

static const char *only_operand(const options *o) {
  const cJSON *first = json_first(o->operands);
  return first && !first->next ? first->valuestring : "";
}

/* The caller owns the list. NULL if `what` is nothing that can be listed. */
static cJSON *find_items(const scope *s, const catalogue *c, const char *what) {
  if (text_is(what, "scenarios") || text_is(what, "requirements"))
    return select_items(s, c, text_is(what, "scenarios"));
  const cJSON *names = text_is(what, "profiles")    ? catalogue_profiles(c)
                       : text_is(what, "revisions") ? catalogue_revisions(c)
                       : text_is(what, "settings")  ? catalogue_settings(c)
                                                    : NULL;
  return cJSON_Duplicate(names, true);
}

/* Of a list, each text; of an object, each name with its number. */
static void add_names(buf *out, const cJSON *items) {
  json_each (item, items) {
    if (item->string)
      buf_printf(out, "%s  ", item->string);
    text_add_printable(out, item->valuestring, strlen(item->valuestring));
    buf_putc(out, '\n');
  }
}

exit_status cli_list(options *o) {
  const char *what = only_operand(o);
  if (!text_is(o->format, "text") && !text_is(o->format, "json"))
    return cli_usage_error("list takes --format text or json, not \"%s\"", o->format);
  catalogue *c = cli_load_catalogue(&o->run);
  if (!c)
    return STATUS_USAGE;
  buf out = {0};
  cJSON *items = find_items(&o->run.scope, c, what);
  if (!items) {
    catalogue_free(c);
    return cli_usage_error("list takes \"scenarios\" or \"requirements\", or else \"profiles\", "
                           "\"revisions\" or \"settings\"");
  }
  if (text_is(o->format, "json"))
    json_print_pretty(&out, items);
  else if (cJSON_IsObject(json_first(items)))
    add_table(&out, items, text_is(what, "scenarios"));
  else
    add_names(&out, items);
  cJSON_Delete(items);
  catalogue_free(c);
  return cli_print(&out, STATUS_PASSED);
}

static void add_list(buf *out, const char *label, const cJSON *list, const char *separator) {
  if (!json_first(list))
    return;
  buf_printf(out, "  %-9s ", label);
  add_joined(out, list, separator);
  buf_putc(out, '\n');
}

static void explain(buf *out, const cJSON *requirement) {
  static const char next_line[] = "\n            ";
  const char *level = json_text(requirement, "level");
  buf_printf(out, "%s\n  ", json_text(requirement, "id"));
  wording_member(out, requirement, "summary");
  buf_printf(out, "\n\n  level     %s: breaking it is a %s", level,
             verdict_name(verdict_when_broken(level)));
  if (json_get(requirement, "profile"))
    buf_printf(out, ", under --profile %s", json_text(requirement, "profile"));
  buf_putc(out, '\n');
  add_list(out, "binds", json_get(requirement, "roles"), ", ");
  add_list(out, "revisions", json_get(requirement, "revisions"), ", ");
  add_list(out, "over", json_get(requirement, "transports"), ", ");
  add_list(out, "needs", json_get(requirement, "needs"), ", ");
  wording_field(out, "  ", "status", requirement, "status");
  wording_field(out, "  ", "because", requirement, "reason");
  wording_field(out, "  ", "reading", requirement, "reading");
  if (json_flag(requirement, "passive"))
    buf_puts(out, "  rule      watches the traffic of every scenario\n");
  wording_field(out, "  ", "trigger", requirement, "trigger");
  json_each (setting, json_get(requirement, "settings"))
    buf_printf(out, "  setting   --set %s=%s\n", setting->string, setting->valuestring);
  add_list(out, "scenarios", json_get(requirement, "scenarios"), next_line);
  add_list(out, "cites", json_get(requirement, "statements"), next_line);
  add_list(out, "spec", json_get(requirement, "links"), next_line);
}

exit_status cli_explain(options *o) {
  const char *id = only_operand(o);
  if (!*id || strchr(id, '/'))
    return cli_usage_error("explain takes one requirement ID; see \"mcpspar list requirements\"");
  catalogue *c = cli_load_catalogue(&o->run);
  if (!c)
    return STATUS_USAGE;
  buf out = {0};
  const cJSON *requirement = catalogue_find(c, id);
  if (requirement)
    explain(&out, requirement);
  else
    catalogue_add_unknown(c, &out, id);
  exit_status status =
      requirement ? cli_print(&out, STATUS_PASSED) : cli_usage_error("%s", buf_text(&out));
  buf_free(&out);
  catalogue_free(c);
  return status;
}
