/* Finds the name that a mistyped one was meant to be. Names are lent. */
#ifndef MCPSPAR_NEAREST_H
#define MCPSPAR_NEAREST_H

#include "harness/base/list.h"

/* "" if there are no names. */
const char *nearest_name(texts names, const char *name);

#endif
