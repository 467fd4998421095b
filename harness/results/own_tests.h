/* --tests: a project's own tests, which stand in for what mcpspar did not judge. They change no
 * verdict. */
#ifndef MCPSPAR_OWN_TESTS_H
#define MCPSPAR_OWN_TESTS_H

#include "harness/results/results.h"

/* Adds the cases of a JUnit file that name a requirement. On failure, `error` has the file and the
 * cause. */
void own_tests_read_junit(arena *a, const char *path, own_tests *tests, buf *error);

/* Adds those that `all` lacks. */
void own_tests_merge(arena *a, own_tests *all, const own_tests *more);

/* Gives a row to each of the project's requirements that only a test can show, so that the runs
 * need not have included its file. */
void own_tests_add_rows(results *r, const catalogue *c);

/* Marks the rows that the tests of the gate's rules name, and tells the gate what came of each.
 * `c` may be NULL. */
void own_tests_apply(results *r, const catalogue *c);

/* For a row that --require names. Returns whether its tests decide, in which case this has blocked
 * the gate unless they passed. */
bool own_tests_settle_required(results *r, const requirement_row *row);

/* How many requirements the tests had that effect on. */
int own_tests_count(const results *r, const char *effect);

#endif
