/* A project's own tests, which every report shows apart from what mcpspar judged. All of it is
 * appended to a buffer that the caller owns, and is nothing unless the gate had such tests. */
#ifndef MCPSPAR_REPORTS_OWN_TESTS_H
#define MCPSPAR_REPORTS_OWN_TESTS_H

#include "harness/results/own_tests.h"
#include "harness/results/report.h"

/* `prefix`, then "2 counted, 1 failed" and the coverage with those. */
void wording_own_tests(buf *out, const char *prefix, const results *r);

/* Why the tests had their effect, and which they are. */
void wording_tested(buf *out, const tested_requirement *entry);

/* What qualifies the headline, each behind a comma. */
void own_tests_add_caveats(buf *out, const results *r);

void text_list_own_tests(buf *out, const results *r, report_style style);

/* Returns 1 if there was no room for it. */
int markdown_add_own_tests(buf *out, const results *r);

#endif
