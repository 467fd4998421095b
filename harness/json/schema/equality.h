/* JSON values compared as JSON Schema does: 1 is 1.0, and the order of members does not count. */
#ifndef MCPSPAR_SCHEMA_EQUALITY_H
#define MCPSPAR_SCHEMA_EQUALITY_H

#include "harness/json/json.h"
#include "harness/json/schema/budget.h"

/* As json_get, but paid for. */
cJSON *equality_member(const cJSON *object, const char *name, budget *work);
bool equality_holds(const cJSON *a, const cJSON *b, budget *work);
bool equality_has_repeats(const cJSON *array, budget *work);

#endif
