/* The requirements and scenarios that the Lua files declare, as harness/lua/commands/describe.lua
 * gives them. A catalogue lives in an arena. */
#ifndef MCPSPAR_CATALOGUE_H
#define MCPSPAR_CATALOGUE_H

#include "harness/base/lookup.h"
#include "harness/base/text.h"
#include "harness/json/record.h"
#include "harness/results/harm.h"
#include "harness/results/verdict.h"

typedef struct {
  const char *name, *value;
} named_text;

typedef LIST(named_text) named_texts;

#define ROLES TEXTS("client", "server", "gateway")

/* Whom and where a requirement or a scenario is for. Revisions are newest first. */
typedef struct {
  texts roles, revisions, transports, needs;
  bool of_gateways; /* it is for a client or a server, and for a gateway as one */
} applicability;

/* What a known SDK does by itself that breaks a requirement. */
typedef struct {
  const char *sdk, *transport, *cause, *setting;
  const char *sends; /* what a message of the server in the evidence has, or NULL */
  texts observed;    /* a break that it causes has one of these, if there are any */
} sdk_default;

typedef struct {
  const char *id, *summary, *profile;
  texts chosen_by; /* the values of --profile that have it judged, if not its profile and all */
  bool by_default; /* it is a POLICY that is judged without its profile too */
  bool warns;      /* it is a POLICY that does not fail */
  level level;
  requirement_advice advice;
  LIST(sdk_default) sdk_defaults;
  applicability on;
  const char *status; /* "checked", "unchecked" or "unobservable" */
  const char *reason, *reading, *trigger;
  const char *partial; /* what its statements also demand, and nothing checks */
  const char *file;    /* the user's, if it is not built in */
  bool passive;        /* it has a rule, which watches every scenario */
  bool provoked;       /* it has a rule, which only the scenarios that name it try in full */
  texts statements, scenarios;
  named_texts links; /* by revision */
  named_texts settings;
  const cJSON *description;
} requirement;

static inline verdict requirement_verdict_when_broken(const requirement *req) {
  return req->warns ? VERDICT_WARN : verdict_when_broken(req->level);
}

typedef struct {
  const char *name, *title, *file, *case_name;
  const char *error; /* why its file cannot be loaded */
  applicability on;
  texts checks;
  bool alone; /* it changes the subject, so nothing is played beside it */
  const cJSON *description;
} scenario;

/* A scenario of the official suite, and what stands for it here. */
typedef struct {
  const char *name;
  texts requirements, scenarios;
  bool partial; /* it checks more than these do */
} counterpart;

typedef LIST(counterpart) counterparts;

typedef struct {
  counterparts client, server;
} official_suite;

typedef struct {
  const char *error;              /* why there is nothing else */
  int64_t version;                /* the one that was pinned, or else the latest */
  LIST(requirement) requirements; /* in the order of their IDs */
  LIST(scenario) scenarios;
  texts revisions, modern_revisions, profiles;
  named_texts settings;
  official_suite official;
  lookup *by_id;
  arena *arena;
} catalogue;

extern const record_type setting_type, applicability_type;

/* Takes over `description`, which may be NULL. */
catalogue *catalogue_new(arena *a, cJSON *description);

/* NULL if there is none. */
requirement *catalogue_find(const catalogue *c, const char *id);
const char *named_text_find(named_texts list, const char *name);

/* Those for the role, or all if it is NULL. */
texts catalogue_ids(const catalogue *c, const char *role);
texts catalogue_scenario_names(const catalogue *c, const char *role);

/* Appends that `id` is unknown, and the ID that is most like it. */
void catalogue_add_unknown(const catalogue *c, buf *out, const char *id);

/* Adds a requirement that is known only from results, such as a project's own, unless it is there.
 */
void catalogue_adopt(catalogue *c, const char *id, level its_level);

static inline bool applies_to_role(const applicability *on, const char *role) {
  return !role || texts_has(on->roles, role) || (on->of_gateways && text_is(role, "gateway"));
}

#endif
