/* Reading a baseline from YAML, in our format or in the official suite's. */
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#include "harness/base/text.h"
#include "harness/judge/baseline.h"
#include "harness/judge/nearest.h"
#include "harness/judge/scope.h"
#include "harness/judge/yaml_tree.h"

typedef struct {
  yaml_source source;
  const catalogue *catalogue;
  bool for_update;
  cJSON *entries;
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

/* The scenarios of a user's file are known only to the runs that load it. */
static bool is_unknown_scenario(const catalogue *c, const char *pattern) {
  json_each (scenario, catalogue_scenarios(c)) {
    if (scope_pattern_matches(pattern, json_text(scenario, "name")))
      return false;
  }
  return !strstr(pattern, ".lua") &&
         (scope_pattern_matches("client", pattern) || scope_pattern_matches("server", pattern));
}

static bool check_field(const loader *l, const cJSON *field) {
  const yaml_source *in = &l->source;
  const char *name = field->string;
  const char *value = cJSON_GetStringValue(field);
  if (!value)
    return yaml_tree_refuse(in, field, "\"%s\" takes one piece of text", name);
  if (text_is(name, "transport") && !text_is(value, "http") && !text_is(value, "stdio"))
    return yaml_tree_refuse(in, field, "the transport is http or stdio, not \"%s\"", value);
  if (text_is(name, "role") && !text_is(value, "client") && !text_is(value, "server"))
    return yaml_tree_refuse(in, field, "the role is client or server, not \"%s\"", value);
  if (text_is(name, "revision") && !json_has_text(catalogue_revisions(l->catalogue), value))
    return yaml_tree_refuse(in, field, "unknown revision \"%s\"", value);
  if (text_is(name, "expires") && !is_date(value))
    return yaml_tree_refuse(in, field, "\"expires\" takes a date as YYYY-MM-DD, not \"%s\"", value);
  if (text_is(name, "scenario") && is_unknown_scenario(l->catalogue, value))
    return yaml_tree_refuse(in, field, "no scenario matches \"%s\"; the nearest is %s", value,
                            nearest_name(catalogue_scenarios(l->catalogue), "name", value));
  return true;
}

static int last_line(const cJSON *node) {
  const cJSON *last = cJSON_GetArrayItem(node, cJSON_GetArraySize(node) - 1);
  return yaml_tree_line(last ? last : node);
}

static cJSON *add_entry(const loader *l, const cJSON *node, const char *id) {
  cJSON *entry = json_push(l->entries, cJSON_CreateObject());
  json_set_text(entry, "id", id);
  json_set_format(entry, "where", "%s:%d", l->source.path, yaml_tree_line(node));
  json_set_integer(entry, "line", yaml_tree_line(node));
  json_set_integer(entry, "last_line", last_line(node));
  return entry;
}

static bool add_requirement(const loader *l, cJSON *entry, const char *id) {
  const cJSON *requirement = catalogue_find(l->catalogue, id);
  if (requirement)
    json_copy(json_push(json_list(entry, "requirements"), cJSON_CreateObject()), requirement, "id",
              "passive", "roles", "revisions", "transports");
  return requirement != NULL;
}

static bool read_fields(const loader *l, const cJSON *node, cJSON *entry) {
  static const char *const keys[] = {"id",   "reason",   "expires",   "scenario",
                                     "role", "revision", "transport", NULL};
  if (!yaml_tree_check_keys(&l->source, node, "an entry", keys))
    return false;
  json_each (field, node) {
    if (cJSON_IsNull(field) && text_is(field->string, "reason"))
      continue;
    if (!check_field(l, field))
      return false;
    json_copy(entry, node, field->string);
  }
  if (json_get(entry, "scenario"))
    json_push_text(json_list(entry, "scenarios"), json_text(entry, "scenario"));
  return true;
}

static bool read_entry(const loader *l, const cJSON *node, bool flaky) {
  cJSON *entry = add_entry(l, node, cJSON_IsString(node) ? node->valuestring : "");
  if (flaky)
    json_set_flag(entry, "flaky", true);
  if (cJSON_IsObject(node) && !read_fields(l, node, entry))
    return false;
  const char *id = json_text(entry, "id");
  if (!*id)
    return yaml_tree_refuse(&l->source, node,
                            "an entry is a requirement ID, or a mapping with an id");
  if (add_requirement(l, entry, id))
    return true;
  buf_printf(l->source.error, "%s: ", json_text(entry, "where"));
  catalogue_add_unknown(l->catalogue, l->source.error, id);
  return false;
}

static const cJSON *find_official(const cJSON *table, const char *name, size_t len) {
  json_each (scenario, table) {
    const char *known = json_text(scenario, "name");
    if (strlen(known) == len && strncmp(known, name, len) == 0)
      return scenario;
  }
  return NULL;
}

static bool read_official_entry(const loader *l, const cJSON *node, const char *role) {
  const char *name = cJSON_IsString(node) ? node->valuestring : "";
  if (!*name)
    return yaml_tree_refuse(&l->source, node,
                            "an entry is SCENARIO or SCENARIO:CHECK, with no space at the colon");
  const cJSON *table = catalogue_official(l->catalogue, role);
  size_t len = strcspn(name, ":");
  const cJSON *scenario = find_official(table, name, len);
  if (!scenario)
    return yaml_tree_refuse(&l->source, node,
                            "the official suite has no %s scenario \"%.*s\"; the nearest is %s",
                            role, (int)len, name, nearest_name(table, "name", name));
  cJSON *entry = add_entry(l, node, name);
  json_set_text(entry, "role", role);
  json_set_flag(entry, "official", true);
  json_copy(entry, scenario, "scenarios", "partial");
  /* One check must not waive what the rest of its scenario stands for. */
  json_each (id, name[len] ? NULL : json_get(scenario, "requirements"))
    add_requirement(l, entry, id->valuestring);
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
    if (!(official ? read_official_entry(l, node, name)
                   : read_entry(l, node, text_is(name, "flaky"))))
      return false;
  }
  return true;
}

static bool read_root(const loader *l, const cJSON *root) {
  static const char *const keys[] = {"expected", "flaky", "client", "server", NULL};
  if (!cJSON_IsObject(root) && !cJSON_IsNull(root))
    return yaml_tree_refuse(&l->source, root, "a baseline starts with \"expected:\"");
  if (!yaml_tree_check_keys(&l->source, root, "a baseline", keys))
    return false;
  json_each (list, root) {
    if (!read_section(l, list))
      return false;
  }
  return true;
}

static cJSON *load(const char *path, const catalogue *c, bool for_update, buf *error) {
  loader l = {{path, error}, c, for_update, cJSON_CreateArray()};
  cJSON *root = yaml_tree_load(&l.source, "baseline");
  if (!root || !read_root(&l, root)) {
    cJSON_Delete(l.entries);
    l.entries = NULL;
  }
  cJSON_Delete(root);
  return l.entries;
}

cJSON *baseline_load(const char *path, const catalogue *c, buf *error) {
  return load(path, c, false, error);
}

cJSON *baseline_load_for_update(const char *path, const catalogue *c, buf *error) {
  if (access(path, F_OK) != 0 && errno == ENOENT)
    return cJSON_CreateArray();
  return load(path, c, true, error);
}
