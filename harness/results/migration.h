/* What the stateless revision would ask of a server that speaks only earlier ones. The words are
 * harness/lua/commands/server/migration.lua's. It lives in an arena. */
#ifndef MCPSPAR_MIGRATION_H
#define MCPSPAR_MIGRATION_H

#include "harness/json/record.h"

typedef struct {
  int64_t place; /* in the order in which steps are told */
  const char *topic, *title, *change, *link;
  texts seen; /* what the server did or declared, by which the step is for it */
} migration_step;

typedef struct {
  const char *revision;
  LIST(migration_step) steps;
} migration;

extern const record_type migration_type;

/* The outcome does not depend on the order of merging. */
void migration_merge(arena *a, migration *whole, const migration *part);

#endif
