/* The long options, which the command line and the project's file both set. */
#ifndef MCPSPAR_OPTION_TABLE_H
#define MCPSPAR_OPTION_TABLE_H

#include <stddef.h>

#include "harness/cli/cli.h"

typedef struct {
  const char *name;
  size_t offset;                               /* of its field in `options` */
  bool (*read)(void *field, const char *text); /* NULL for a flag, which takes no value */
  const char *takes;
} option_entry;

/* Ends in an entry without a name. */
extern const option_entry option_table[];

/* That last entry, if there is no such option. */
const option_entry *option_find(const char *name);

/* Sets the option, borrowing `value`. Returns what it takes, if `value` is not that. */
const char *option_store(options *o, const option_entry *entry, const char *value);

#endif
