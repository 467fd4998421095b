/* The requirements and scenarios as the Lua files declare them (harness/lua/commands/describe.lua
 * gives the fields). The caller owns the catalogue; everything got from it is lent. */
#ifndef MCPSPAR_CATALOGUE_H
#define MCPSPAR_CATALOGUE_H

#include "harness/json/json.h"

typedef struct catalogue catalogue;

/* Takes over `description`. */
catalogue *catalogue_new(cJSON *description);
void catalogue_free(catalogue *c);

/* Arrays. Requirements are in the order of their IDs, and revisions newest first. */
const cJSON *catalogue_requirements(const catalogue *c);
const cJSON *catalogue_scenarios(const catalogue *c);
const cJSON *catalogue_revisions(const catalogue *c);
const cJSON *catalogue_profiles(const catalogue *c);
const cJSON *catalogue_settings(const catalogue *c);

/* The official suite's scenarios for the role (see
 * harness/lua/commands/client/official/counterparts.lua). */
const cJSON *catalogue_official(const catalogue *c, const char *role);

/* The one that was pinned, or else the latest. 0 if the catalogue could not be loaded. */
int catalogue_version(const catalogue *c);

/* NULL if there is none. */
const cJSON *catalogue_find(const catalogue *c, const char *id);
/* A number of its own for each requirement, from 0; for an unknown ID, how many there are. */
size_t catalogue_place(const catalogue *c, const char *id);

/* Appends that `id` is unknown, and the ID that is most like it. */
void catalogue_add_unknown(const catalogue *c, buf *out, const char *id);

/* Adds the requirements among the rows of some results that it lacks, such as a project's own. */
void catalogue_adopt(catalogue *c, const cJSON *rows);

#endif
