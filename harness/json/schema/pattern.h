/* ECMA-262 regular expressions in their Unicode mode, matched by PCRE2. Texts are carried. */
#ifndef MCPSPAR_SCHEMA_PATTERN_H
#define MCPSPAR_SCHEMA_PATTERN_H

#include "harness/json/schema/budget.h"
#include "harness/json/schema/schema.h"

typedef struct pattern pattern;

/* NULL if it is not ECMA-262, or PCRE2 cannot do the same. The caller ends it with pattern_free. */
pattern *pattern_compile(const char *source, budget *work);
void pattern_free(pattern *p);

/* Whether it matches anywhere in `text`. SCHEMA_UNKNOWN if `p` is NULL or a limit is reached. */
schema_answer pattern_search(const pattern *p, const char *text, budget *work);

/* Appends the same expression in PCRE2's syntax. False if the two could differ in meaning. */
bool pattern_translate(buf *out, const char *source);

#endif
