/* The validator against the required cases of the JSON Schema Test Suite, where a copy of it lies
 * beside the repository. */
#include <glob.h>
#include <libgen.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "harness/base/text.h"
#include "harness/json/schema/schema.h"
#include "tests/unit/unit.h"

static const struct {
  const char *folder;
  schema_dialect dialect;
} DRAFTS[] = {{"draft2020-12", SCHEMA_2020_12}, {"draft7", SCHEMA_DRAFT_7}};

/* These need a metaschema or another document. Their answers may be unknown, but never wrong. */
static const char *const NEED_A_FETCH[] = {
    "refRemote.json: ",
    "vocabulary.json: ",
    "defs.json: validate definition against metaschema",
    "definitions.json: validate definition against metaschema",
    "ref.json: remote ref, containing refs itself",
    "dynamicRef.json: strict-tree schema, guards against misspelled properties",
    "dynamicRef.json: tests for implementation dynamic anchor and reference link",
    "dynamicRef.json: $ref and $dynamicAnchor are independent of order",
    "dynamicRef.json: $ref to $dynamicRef finds detached $dynamicAnchor",
};

static bool needs_a_fetch(const char *name) {
  for (int i = 0; i < COUNT(NEED_A_FETCH); i++) {
    if (strncmp(name, NEED_A_FETCH[i], strlen(NEED_A_FETCH[i])) == 0)
      return true;
  }
  return false;
}

static cJSON *read_groups(const char *path) {
  FILE *file = fopen(path, "rb");
  ck_assert_ptr_nonnull(file);
  char *text = NULL;
  size_t capacity = 0;
  ssize_t len = getdelim(&text, &capacity, '\0', file);
  cJSON *groups = json_parse(text, (size_t)len, NULL);
  ck_assert_ptr_nonnull(groups);
  free(text);
  fclose(file);
  return groups;
}

typedef struct {
  int right, unknown, wrong;
} tally;

static void run_group(const char *file, const cJSON *group, schema_dialect dialect, tally *sum) {
  char *name = text_format("%s: %s", file, json_text(group, "description"));
  schema *s = schema_compile(json_get(group, "schema"), dialect);
  schema_problem problem = {0};
  json_each (test, json_get(group, "tests")) {
    schema_answer answer = schema_validate(s, json_get(test, "data"), &problem);
    if (answer == (json_flag(test, "valid") ? SCHEMA_VALID : SCHEMA_INVALID)) {
      sum->right++;
    } else if (answer == SCHEMA_UNKNOWN && needs_a_fetch(name)) {
      sum->unknown++;
    } else {
      sum->wrong++;
      printf("%s: %s: %s\n", name, json_text(test, "description"), buf_text(&problem.words));
    }
  }
  schema_problem_free(&problem);
  schema_free(s);
  free(name);
}

static bool find_files(const char *folder, glob_t *files) {
  char here[] = __FILE__;
  char *wanted =
      text_format("%s/../../../shared/json-schema-suite/%s/*.json", dirname(here), folder);
  bool found = glob(wanted, 0, NULL, files) == 0;
  free(wanted);
  return found;
}

START_TEST(agrees_with_the_suite) {
  glob_t files;
  ck_assert(find_files(DRAFTS[_i].folder, &files));
  tally sum = {0};
  for (size_t i = 0; i < files.gl_pathc; i++) {
    cJSON *groups = read_groups(files.gl_pathv[i]);
    json_each (group, groups)
      run_group(strrchr(files.gl_pathv[i], '/') + 1, group, DRAFTS[_i].dialect, &sum);
    cJSON_Delete(groups);
  }
  globfree(&files);
  printf("%s: %d right, %d unknown, %d wrong\n", DRAFTS[_i].folder, sum.right, sum.unknown,
         sum.wrong);
  fflush(stdout);
  ck_assert_int_eq(sum.wrong, 0);
  ck_assert_int_gt(sum.right, 800);
}

void unit_add_tests(TCase *tests) {
  glob_t files;
  if (find_files(DRAFTS[0].folder, &files))
    tcase_add_loop_test(tests, agrees_with_the_suite, 0, COUNT(DRAFTS));
  else
    puts("Skipped: there is no ../shared/json-schema-suite");
  globfree(&files);
}
