/* Reading a baseline from YAML, in our format or in the official suite's. */
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#include "harness/base/nearest.h"
#include "harness/base/text.h"
#include "harness/json/yaml_tree.h"
#include "harness/results/baseline.h"

typedef struct {
  yaml_source source;
  const catalogue *catalogue;
  bool for_update;
  baseline *entries;
} loader;

/* timegm turns 30 February into a day of March, so only a real date comes back as it went in. */
static bool is_date(const char *text) {
  char back[40];
  if (strlen(text) != strlen("YYYY-MM-DD"))
    return false;
  struct tm parts = {.tm_year = (int)strtol(text, NULL, 10) - 1900,
                     .tm_mon = (int)strtol(text + 5, NULL, 10) - 1,
                     .tm_mday = (int)strtol(text + 8, NULL, 10)};
  timegm(&parts);
  return strftime(back, sizeof back, "%Y-%m-%d", &parts) && text_is(back, text);
}

/* The scenarios of a user's file, and generated ones, are known only to the runs that play them. */
static bool is_unknown_scenario(const catalogue *c, const char *pattern) {
  return !scope_pattern_matches_any(pattern, catalogue_scenario_names(c, NULL)) &&
         !strstr(pattern, ".lua") && !strstr(pattern, "/explore/seed-") &&
         scope_list_allows(ROLES, pattern);
}

static bool check_field(const loader *l, const char *name, const cJSON *member) {
  const yaml_source *in = &l->source;
  const char *value = cJSON_GetStringValue(member);
  if (!value)
    return yaml_tree_refuse(in, member, "\"%s\" takes one piece of text", name);
  if (text_is(name, "transport") && !text_is(value, "http") && !text_is(value, "stdio"))
    return yaml_tree_refuse(in, member, "the transport is http or stdio, not \"%s\"", value);
  if (text_is(name, "role") && !texts_has(ROLES, value))
    return yaml_tree_refuse(in, member, "the role is client, server or gateway, not \"%s\"", value);
  if (text_is(name, "revision") && !texts_has(l->catalogue->revisions, value))
    return yaml_tree_refuse(in, member, "unknown revision \"%s\"", value);
  if (text_is(name, "expires") && !is_date(value))
    return yaml_tree_refuse(in, member, "\"expires\" takes a date as YYYY-MM-DD, not \"%s\"",
                            value);
  if (text_is(name, "scenario") && is_unknown_scenario(l->catalogue, value))
    return yaml_tree_refuse(in, member, "no scenario matches \"%s\"; the nearest is %s", value,
                            nearest_name(catalogue_scenario_names(l->catalogue, NULL), value));
  return true;
}

static int last_line(const cJSON *node) {
  const cJSON *last = cJSON_GetArrayItem(node, cJSON_GetArraySize(node) - 1);
  return last ? last_line(last) : yaml_tree_line(node);
}

static baseline_entry *add_entry(const loader *l, const cJSON *node, const cJSON *scenario_name) {
  arena *a = l->catalogue->arena;
  baseline_entry entry = {.id = arena_format(a, "%s", text_or_empty(cJSON_GetStringValue(node))),
                          .line = yaml_tree_line(node),
                          .last_line = last_line(node)};
  if (cJSON_IsObject(node))
    record_read(a, &baseline_entry_type, node, &entry);
  entry.where = arena_format(a, "%s:%d", l->source.path, yaml_tree_line(node));
  if (scenario_name)
    entry.scenario = arena_format(a, "%s", scenario_name->valuestring);
  if (entry.scenario)
    list_add(a, entry.scenarios, entry.scenario);
  return list_add(a, *l->entries, ARENA_COPY(a, &entry));
}

static bool add_requirement(const loader *l, baseline_entry *entry, const char *id) {
  requirement *req = catalogue_find(l->catalogue, id);
  if (req)
    list_add(l->catalogue->arena, entry->requirements, req);
  return req != NULL;
}

static bool check_fields(const loader *l, const cJSON *node) {
  if (!yaml_tree_check_keys(
          &l->source, node, "an entry",
          TEXTS("id", "reason", "expires", "scenario", "role", "revision", "transport")))
    return false;
  json_each (member, node) {
    bool is_list = text_is(member->string, "scenario") && cJSON_IsArray(member) && member->child;
    json_each (item, is_list ? member : NULL) {
      if (!check_field(l, member->string, item))
        return false;
    }
    if (!is_list && !(cJSON_IsNull(member) && text_is(member->string, "reason")) &&
        !check_field(l, member->string, member))
      return false;
  }
  return true;
}

static bool read_entry_for(const loader *l, const cJSON *node, const cJSON *scenario_name,
                           bool flaky) {
  baseline_entry *entry = add_entry(l, node, scenario_name);
  entry->flaky = flaky;
  if (!*entry->id)
    return yaml_tree_refuse(&l->source, node,
                            "an entry is a requirement ID, or a mapping with an id");
  if (add_requirement(l, entry, entry->id))
    return true;
  buf_printf(l->source.error, "%s: ", entry->where);
  catalogue_add_unknown(l->catalogue, l->source.error, entry->id);
  return false;
}

/* A list of scenarios is an entry for each, so that each is stale by itself. */
static bool read_entry(const loader *l, const cJSON *node, bool flaky) {
  if (cJSON_IsObject(node) && !check_fields(l, node))
    return false;
  const cJSON *name = json_first(json_get(node, "scenario"));
  bool ok = read_entry_for(l, node, name, flaky);
  while (ok && name && (name = name->next))
    ok = read_entry_for(l, node, name, flaky);
  return ok;
}

static bool read_official_entry(const loader *l, const cJSON *node, bool is_client) {
  const catalogue *c = l->catalogue;
  const char *role = is_client ? "client" : "server";
  const char *given = cJSON_GetStringValue(node);
  if (!text_has_any(given))
    return yaml_tree_refuse(&l->source, node,
                            "an entry is SCENARIO or SCENARIO:CHECK, with no space at the colon");
  const char *name = arena_format(c->arena, "%.*s", (int)strcspn(given, ":"), given);
  counterparts all = is_client ? c->official.client : c->official.server;
  /* A later release of that suite has scenarios that are not known here. */
  const counterpart *found = &(counterpart){0};
  list_each (other, all)
    found = text_is(other->name, name) ? other : found;
  baseline_entry *entry = add_entry(l, node, NULL);
  entry->role = role;
  entry->official = true;
  entry->scenarios = found->scenarios;
  entry->partial = found->partial;
  /* One check must not waive what the rest of its scenario stands for. */
  texts waived = text_is(name, given) ? found->requirements : (texts){0};
  list_each (id, waived)
    add_requirement(l, entry, id);
  return true;
}

static bool read_section(const loader *l, const cJSON *list) {
  const char *name = list->string;
  bool official = text_is(name, "client") || text_is(name, "server");
  if (official && l->for_update)
    return yaml_tree_refuse(&l->source, list,
                            "this is the official suite's format, which --update-baseline does not "
                            "write; name a new file with --baseline");
  if (!cJSON_IsArray(list) && !cJSON_IsNull(list))
    return yaml_tree_refuse(&l->source, list, "\"%s\" takes a list", name);
  json_each (node, list) {
    if (!(official ? read_official_entry(l, node, text_is(name, "client"))
                   : read_entry(l, node, text_is(name, "flaky"))))
      return false;
  }
  return true;
}

static bool read_root(const loader *l, const cJSON *root) {
  if (!cJSON_IsObject(root) && !cJSON_IsNull(root))
    return yaml_tree_refuse(&l->source, root, "a baseline starts with \"expected:\"");
  if (!yaml_tree_check_keys(&l->source, root, "a baseline",
                            TEXTS("expected", "flaky", "client", "server")))
    return false;
  json_each (list, root) {
    if (!read_section(l, list))
      return false;
  }
  return true;
}

baseline *baseline_load(const char *path, const catalogue *c, bool for_update, buf *error) {
  loader l = {{path, error}, c, for_update, arena_alloc(c->arena, sizeof(baseline))};
  if (for_update && access(path, F_OK) != 0 && errno == ENOENT)
    return l.entries;
  cJSON *root = yaml_tree_load(&l.source, "baseline");
  bool ok = root && read_root(&l, root);
  cJSON_Delete(root);
  return ok ? l.entries : NULL;
}
