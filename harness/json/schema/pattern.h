/* ECMA-262 regular expressions in their Unicode mode, matched by PCRE2. Texts are carried. */
#ifndef MCPSPAR_SCHEMA_PATTERN_H
#define MCPSPAR_SCHEMA_PATTERN_H

#include "harness/json/schema/budget.h"
#include "harness/json/schema/schema.h"

typedef struct pattern pattern;

/* NULL if it is not ECMA-262, or PCRE2 cannot do the same. The caller ends it with pattern_free. */
pattern *pattern_compile(const char *source, budget *work);
void pattern_free(pattern *p);

/* Whether it matches anywhere in `text`. SCHEMA_UNKNOWN if `p` is NULL, a limit is reached, or the
 * version of Unicode could decide it. */
schema_answer pattern_search(const pattern *p, const char *text, budget *work);

/* Appends the same expression in PCRE2's syntax. False if the two could differ in meaning, with any
 * version of PCRE2. Sets `has_category` if the expression names a general category. */
bool pattern_translate(buf *out, const char *source, bool *has_category);

/* Whether every PCRE2 gives each character the same general category. `text` is plain UTF-8. */
bool pattern_has_stable_categories(const char *text, size_t len);

#endif
