/* What the stateless revision would ask of the subject. Each adds nothing if that is nothing. */
#ifndef MCPSPAR_REPORTS_MIGRATION_H
#define MCPSPAR_REPORTS_MIGRATION_H

#include "harness/results/results.h"

void text_list_migration(buf *out, const results *r);

/* Returns 1 if there was no room for it. */
int markdown_add_migration(buf *out, const results *r);

#endif
