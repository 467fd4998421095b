/* From the workers' answers to verdicts and an exit status. */
#include <string.h>

#include "harness/base/text.h"
#include "harness/run/job.h"
#include "tests/unit/unit.h"

static cJSON *parse(const char *single_quoted) {
  buf text = {0};
  text_add_replaced(&text, single_quoted, "'", "\"");
  cJSON *value = json_parse(text.data, text.len, NULL);
  ck_assert_msg(value, "not JSON: %s", text.data);
  buf_free(&text);
  return value;
}

#define BINDS "'roles':['client'],'revisions':['r'],'transports':['http']"
#define CATALOGUE                                                                                  \
  "{'revisions':['r'],'requirements':["                                                            \
  "{'id':'must','level':'MUST'," BINDS "},"                                                        \
  "{'id':'should','level':'SHOULD'," BINDS "},"                                                    \
  "{'id':'policy','level':'POLICY','profile':'p'," BINDS "},"                                      \
  "{'id':'needy','level':'MUST','needs':['absent']," BINDS "},"                                    \
  "{'id':'unchecked','level':'MUST','status':'unchecked'," BINDS "}]}"

#define MET(id) "{'id':'" id "','revision':'r','met':1}"
#define BROKEN(id) "{'id':'" id "','revision':'r','met':1,'broken':1}"
#define FOUND(findings) "{'findings':[" findings "]}"

static const struct {
  const char *answers, *profiles;
  bool strict;
  const char *verdicts; /* of must, should and policy */
  exit_status status;
} examples[] = {
    {"", "", false, "not-exercised not-exercised not-applicable", STATUS_UNJUDGED},
    {FOUND(MET("must")), "", false, "pass not-exercised not-applicable", STATUS_PASSED},
    {FOUND(BROKEN("must")) "," FOUND(MET("must")), "", false, "fail not-exercised not-applicable",
     STATUS_FAILED},
    {FOUND(BROKEN("should")), "", false, "not-exercised warn not-applicable", STATUS_PASSED},
    {FOUND(BROKEN("should")), "", true, "not-exercised warn not-applicable", STATUS_FAILED},
    {FOUND(MET("must") "," BROKEN("policy") "," BROKEN("needy")), "", false,
     "pass not-exercised not-applicable", STATUS_PASSED},
    {FOUND(BROKEN("policy")), "'p'", false, "not-exercised not-exercised fail", STATUS_FAILED},
    {FOUND(MET("must")), "'all'", false, "pass not-exercised not-exercised", STATUS_PASSED},
    {FOUND(MET("must")) ",{'error':'x','findings':[" BROKEN("should") "]}", "", false,
     "error not-exercised not-applicable", STATUS_UNJUDGED},
    {FOUND(MET("must")) ",{'stop':{'verdict':'not-exercised','control_failed':true}}", "", false,
     "pass not-exercised not-applicable", STATUS_UNJUDGED},
    {FOUND(BROKEN("must")) ",{'stop':{'verdict':'not-exercised','control_failed':true}}", "", false,
     "fail not-exercised not-applicable", STATUS_FAILED},
};

START_TEST(answers_become_verdicts) {
  arena a = {0};
  const answer *given = job_read_answer(
      &a,
      parse(arena_format(
          &a, "{'runs':[%s],'profiles':[%s],'subject':{'revisions':['r'],'transports':['http']}}",
          examples[_i].answers, examples[_i].profiles)));
  scope s = {.role = "client", .profiles = given->profiles, .strict = examples[_i].strict};
  verdict_basis basis = {catalogue_new(&a, parse(CATALOGUE)), &s, given->subject, &a};
  results *r = results_new(&a, &s);
  scenario_run planned = {.name = "n", .role = "client", .revision = "r", .checks = TEXTS("must")};
  list_each (one, given->runs)
    verdict_of_run(&basis, list_add(&a, r->scenarios, ARENA_COPY(&a, &planned)), &one->report);
  verdicts_of_requirements(&basis, r->scenarios, r);
  ck_assert_int_eq(results_conclude(r), examples[_i].status);

  buf verdicts = {0};
  list_each (row, r->requirements)
    buf_printf(&verdicts, "%s ", verdict_names[row->verdict]);
  const char *expected =
      arena_format(&a, "%s not-applicable not-exercised ", examples[_i].verdicts);
  ck_assert_str_eq(buf_text(&verdicts), expected);
  /* The unchecked requirement stays in the denominator; the one that does not apply leaves it. */
  ck_assert_int_eq(r->coverage.of[LEVEL_MUST].applicable, 2);
  buf_free(&verdicts);
  arena_free(&a);
}

void unit_add_tests(TCase *tests) {
  tcase_add_loop_test(tests, answers_become_verdicts, 0, COUNT(examples));
}
