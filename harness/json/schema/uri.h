/* URI references, as RFC 3986 has them. They only name schemas; nothing is fetched. */
#ifndef MCPSPAR_SCHEMA_URI_H
#define MCPSPAR_SCHEMA_URI_H

#include "harness/base/buf.h"

/* The URI that `reference` stands for under `base`, without a fragment. The caller frees it. */
char *uri_resolve(const char *base, const char *reference);

/* Appends the reference's fragment, percent-decoded and carried. */
void uri_add_fragment(buf *out, const char *reference);

#endif
