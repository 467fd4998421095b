#include "harness/judge/catalogue.h"

#include <stdlib.h>
#include <string.h>

#include "harness/base/mem.h"
#include "harness/judge/nearest.h"

typedef struct {
  const char *id;
  const cJSON *requirement;
} index_entry;

struct catalogue {
  cJSON *description;
  index_entry *index;
  size_t count;
};

static int compare_ids(const void *a, const void *b) {
  return strcmp(((const index_entry *)a)->id, ((const index_entry *)b)->id);
}

static void build_index(catalogue *c) {
  free(c->index);
  c->count = 0;
  c->index = mem_alloc((size_t)cJSON_GetArraySize(catalogue_requirements(c)) * sizeof *c->index);
  json_each (requirement, catalogue_requirements(c))
    c->index[c->count++] = (index_entry){json_text(requirement, "id"), requirement};
  qsort(c->index, c->count, sizeof *c->index, compare_ids);
}

catalogue *catalogue_new(cJSON *description) {
  catalogue *c = mem_alloc(sizeof *c);
  c->description = description;
  build_index(c);
  return c;
}

void catalogue_free(catalogue *c) {
  if (!c)
    return;
  cJSON_Delete(c->description);
  free(c->index);
  free(c);
}

const cJSON *catalogue_requirements(const catalogue *c) {
  return json_get(c->description, "requirements");
}

const cJSON *catalogue_scenarios(const catalogue *c) {
  return json_get(c->description, "scenarios");
}

const cJSON *catalogue_revisions(const catalogue *c) {
  return json_get(c->description, "revisions");
}

const cJSON *catalogue_profiles(const catalogue *c) {
  return json_get(c->description, "profiles");
}

const cJSON *catalogue_settings(const catalogue *c) {
  return json_get(c->description, "settings");
}

const cJSON *catalogue_official(const catalogue *c, const char *role) {
  return json_get(json_get(c->description, "official"), role);
}

int catalogue_version(const catalogue *c) {
  return (int)json_integer(c->description, "version");
}

size_t catalogue_place(const catalogue *c, const char *id) {
  const index_entry *found =
      bsearch(&(index_entry){.id = id}, c->index, c->count, sizeof *c->index, compare_ids);
  return found ? (size_t)(found - c->index) : c->count;
}

const cJSON *catalogue_find(const catalogue *c, const char *id) {
  size_t place = catalogue_place(c, id);
  return place < c->count ? c->index[place].requirement : NULL;
}

void catalogue_add_unknown(const catalogue *c, buf *out, const char *id) {
  buf_printf(out, "no requirement is named \"%s\"; the nearest is %s", id,
             nearest_name(catalogue_requirements(c), "id", id));
}

void catalogue_adopt(catalogue *c, const cJSON *rows) {
  cJSON *requirements = json_list(c->description, "requirements");
  json_each (row, rows) {
    if (catalogue_find(c, json_text(row, "id")))
      continue;
    cJSON *requirement = json_push(requirements, cJSON_CreateObject());
    json_copy(requirement, row, "id", "level");
    /* How far it reaches is not known, so it is taken to reach everything. */
    json_set_flag(requirement, "passive", true);
    json_copy(requirement, c->description, "revisions");
    json_set(requirement, "roles",
             cJSON_CreateStringArray((const char *[]){"client", "server"}, 2));
    json_set(requirement, "transports",
             cJSON_CreateStringArray((const char *[]){"http", "stdio"}, 2));
    build_index(c);
  }
}
