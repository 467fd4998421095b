/* The scenarios in OUT/found. The first line of each has a checksum of the rest, so one that the
 * user has edited is the user's. */
#ifndef MCPSPAR_FOUND_H
#define MCPSPAR_FOUND_H

#include <stdbool.h>

#include "harness/base/arena.h"

/* Writes a new file, whose name begins with `stem`. Returns its path, or NULL with errno set. */
const char *found_write(arena *a, const char *out, const char *stem, const char *source);

/* Whether mcpspar wrote the file, and it is as it was then. */
bool found_is_own(const char *path);

#endif
