/* Finds the name that a mistyped one was meant to be. Names are lent. */
#ifndef MCPSPAR_NEAREST_H
#define MCPSPAR_NEAREST_H

#include "harness/json/json.h"

/* Among the `key` members of `items` or, if `key` is NULL, a list of texts. "" if there are none.
 */
const char *nearest_name(const cJSON *items, const char *key, const char *name);

#endif
