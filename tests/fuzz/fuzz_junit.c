/* Reads a JUnit file, as gate --tests does. */
#include <unistd.h>

#include "harness/base/text.h"
#include "harness/results/own_tests.h"
#include "tests/fuzz/fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  static int report;
  report = report ? report : fileno(tmpfile());
  fuzz_demand(ftruncate(report, 0) == 0 && pwrite(report, data, size, 0) == (ssize_t)size,
              "the report can be written");
  arena a = {0};
  own_tests tests = {0};
  buf error = {0};
  const char *path = arena_format(&a, "/dev/fd/%d", report);
  own_tests_read_junit(&a, path, &tests, &error);
  fuzz_demand(!error.len || !tests.cases.count, "a file that is refused adds no test");
  fuzz_demand(!error.len || strncmp(error.data, path, strlen(path)) == 0,
              "a refusal begins with the file's name");
  list_each (test, tests.cases) {
    fuzz_demand(text_has_any(test->requirement) && !strpbrk(test->requirement, ", \t\r\n"),
                "a test names one requirement");
    fuzz_demand(text_is_utf8(test->requirement, strlen(test->requirement)) &&
                    text_is_utf8(test->name, strlen(test->name)),
                "what is kept of a test is UTF-8");
    fuzz_demand(test->outcome > TEST_NONE && test->outcome < TEST_OUTCOME_END,
                "a test has an outcome");
  }
  buf_free(&error);
  arena_free(&a);
  return 0;
}
