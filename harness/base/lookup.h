/* Groups things by a key of several texts, in which NULL is "". It lives in an arena, and borrows
 * the things and the texts. */
#ifndef MCPSPAR_LOOKUP_H
#define MCPSPAR_LOOKUP_H

#include "harness/base/list.h"

typedef struct lookup lookup;

/* It grows once it has more than `expected` keys. */
lookup *lookup_new(arena *a, size_t expected);

/* Returns whether it is the first with that key. */
bool lookup_add(lookup *l, texts key, const void *thing);

/* In the order in which they were added. */
pointers lookup_all(const lookup *l, texts key);

/* NULL if there is none. */
void *lookup_first(const lookup *l, texts key);

#endif
