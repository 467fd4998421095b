/* A project's own tests in the results, with the names that they have in results.json. */
#ifndef MCPSPAR_OWN_TEST_ROWS_H
#define MCPSPAR_OWN_TEST_ROWS_H

#include "harness/json/record.h"
#include "harness/results/verdict.h"

/* When the outcomes of one requirement's tests combine, the later one here wins. */
typedef enum {
  TEST_NONE,
  TEST_SUITE, /* JUnit does not say whether a suite passed */
  TEST_SKIPPED,
  TEST_PASSED,
  TEST_FAILED,
  TEST_OUTCOME_END,
} test_outcome;

/* One for each requirement that a test case names. */
typedef struct {
  const char *requirement; /* an ID, which "@ROLE" and "@REVISION" may follow */
  const char *name;
  test_outcome outcome;
} own_test;

typedef struct {
  texts files;
  LIST(own_test) cases;
} own_tests;

/* What the tests that name one requirement did for the gate. */
typedef struct {
  const char *requirement;
  const char *effect; /* counted, unneeded, overruled, inapplicable, skipped, failed or unknown */
  const char *reason;
  texts tests; /* the names of those behind the effect */
} tested_requirement;

typedef struct {
  LIST(tested_requirement) requirements;
  coverage coverage; /* with what was counted */
} tested_requirements;

extern const record_type own_tests_type, tested_requirements_type;

#endif
