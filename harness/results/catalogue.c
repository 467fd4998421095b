#include "harness/results/catalogue.h"

#include "harness/base/nearest.h"
#include "harness/base/text.h"

static const record_type link_type =
    RECORD_TYPE(named_text, {FIELD(named_text, name)}, {FIELD(named_text, value)});

const record_type setting_type =
    RECORD_TYPE(named_text, {FIELD(named_text, name)}, {FIELD_OF(named_text, value, FIELD_NUMBER)});

const record_type applicability_type =
    RECORD_TYPE(applicability, {FIELD(applicability, roles)}, {FIELD(applicability, revisions)},
                {FIELD(applicability, transports)}, {FIELD(applicability, of_gateways)},
                {FIELD(applicability, needs)});

static const record_type sdk_default_type =
    RECORD_TYPE(sdk_default, {FIELD(sdk_default, sdk)}, {FIELD(sdk_default, transport)},
                {FIELD(sdk_default, cause)}, {FIELD(sdk_default, setting)},
                {FIELD(sdk_default, sends)}, {FIELD(sdk_default, observed)});

static const record_type requirement_type = RECORD_TYPE(
    requirement, {FIELD(requirement, id)}, {FIELD(requirement, summary)},
    {FIELD(requirement, profile)}, {FIELD(requirement, chosen_by)}, {FIELD(requirement, warns)},
    {FIELD(requirement, by_default)},
    {FIELD_OF(requirement, level, FIELD_ENUM), .names = level_names},
    {FIELD_OF(requirement, advice, FIELD_FLAT), .type = &advice_type},
    {FIELD_OF(requirement, sdk_defaults, FIELD_RECORDS), .type = &sdk_default_type},
    {FIELD_OF(requirement, on, FIELD_FLAT), .type = &applicability_type},
    {FIELD(requirement, status)}, {FIELD(requirement, reason), .always = true},
    {FIELD(requirement, reading)}, {FIELD(requirement, partial)}, {FIELD(requirement, trigger)},
    {FIELD(requirement, file)}, {FIELD(requirement, passive)}, {FIELD(requirement, provoked)},
    {FIELD(requirement, statements)}, {FIELD(requirement, scenarios)},
    {FIELD_OF(requirement, links, FIELD_MAP), .type = &link_type},
    {FIELD_OF(requirement, settings, FIELD_MAP), .type = &setting_type});

static const record_type scenario_type = RECORD_TYPE(
    scenario, {FIELD(scenario, name)}, {FIELD(scenario, title)}, {FIELD(scenario, file)},
    {FIELD_AS(scenario, case_name, "case")}, {FIELD(scenario, error)}, {FIELD(scenario, checks)},
    {FIELD(scenario, alone)}, {FIELD_OF(scenario, on, FIELD_FLAT), .type = &applicability_type});

static const record_type counterpart_type =
    RECORD_TYPE(counterpart, {FIELD(counterpart, name)}, {FIELD(counterpart, requirements)},
                {FIELD(counterpart, scenarios)}, {FIELD(counterpart, partial)});

static const record_type official_type = RECORD_TYPE(
    official_suite, {FIELD_OF(official_suite, client, FIELD_RECORDS), .type = &counterpart_type},
    {FIELD_OF(official_suite, server, FIELD_RECORDS), .type = &counterpart_type});

static const record_type catalogue_type =
    RECORD_TYPE(catalogue, {FIELD(catalogue, error)}, {FIELD(catalogue, version)},
                {FIELD(catalogue, revisions)}, {FIELD(catalogue, modern_revisions)},
                {FIELD(catalogue, profiles)},
                {FIELD_OF(catalogue, requirements, FIELD_RECORDS), .type = &requirement_type},
                {FIELD_OF(catalogue, scenarios, FIELD_RECORDS), .type = &scenario_type},
                {FIELD_OF(catalogue, settings, FIELD_MAP), .type = &setting_type},
                {FIELD_OF(catalogue, official, FIELD_STRUCT), .type = &official_type});

catalogue *catalogue_new(arena *a, cJSON *description) {
  catalogue *c = ARENA_COPY(a, &(catalogue){.arena = a});
  record_read(a, &catalogue_type, json_adopt(a, description), c);
  c->by_id = lookup_new(a, c->requirements.count);
  const cJSON *item = json_first(json_get(description, "requirements"));
  list_each (req, c->requirements) {
    lookup_add(c->by_id, TEXTS(req->id), req);
    req->description = item;
    item = item->next;
  }
  item = json_first(json_get(description, "scenarios"));
  list_each (sc, c->scenarios) {
    sc->description = item;
    item = item->next;
  }
  return c;
}

requirement *catalogue_find(const catalogue *c, const char *id) {
  return lookup_first(c->by_id, TEXTS(id));
}

const char *named_text_find(named_texts list, const char *name) {
  list_each (item, list) {
    if (text_is(item->name, name))
      return item->value;
  }
  return NULL;
}

texts catalogue_ids(const catalogue *c, const char *role) {
  texts ids = {0};
  list_each (req, c->requirements) {
    if (applies_to_role(&req->on, role))
      list_add(c->arena, ids, req->id);
  }
  return ids;
}

texts catalogue_scenario_names(const catalogue *c, const char *role) {
  texts names = {0};
  list_each (sc, c->scenarios) {
    if (applies_to_role(&sc->on, role))
      list_add(c->arena, names, sc->name);
  }
  return names;
}

void catalogue_add_unknown(const catalogue *c, buf *out, const char *id) {
  buf_printf(out, "no requirement is named \"%s\"; the nearest is %s", id,
             nearest_name(catalogue_ids(c, NULL), id));
}

void catalogue_adopt(catalogue *c, const char *id, level its_level) {
  if (catalogue_find(c, id))
    return;
  /* Where it applies is not known, so it is taken to apply everywhere. */
  requirement req = {.id = id, .level = its_level, .passive = true, .on.revisions = c->revisions};
  texts_merge(c->arena, &req.on.roles, ROLES);
  texts_merge(c->arena, &req.on.transports, TEXTS("http", "stdio"));
  lookup_add(c->by_id, TEXTS(id), list_add(c->arena, c->requirements, ARENA_COPY(c->arena, &req)));
}
