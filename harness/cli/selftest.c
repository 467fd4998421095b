/* The "selftest" command. */
#include "harness/run/selftest.h"

#include <string.h>

#include "harness/base/text.h"
#include "harness/cli/cli.h"

typedef struct {
  int passed, failed;
  int caught, noticed; /* of those that passed */
} score;

static void print_proof(void *context, const char *kind, const char *name, const char *failure) {
  score *s = context;
  buf line = {0};
  buf_printf(&line, "%-7s %s\n", failure ? "FAIL" : kind, name);
  if (failure) {
    buf_puts(&line, "        ");
    text_add_printable(&line, failure, strlen(failure));
    buf_putc(&line, '\n');
  }
  ++*(failure ? &s->failed : &s->passed);
  s->caught += text_is(kind, "caught");
  s->noticed += text_is(kind, "noticed");
  cli_print(&line, STATUS_PASSED);
}

exit_status cli_selftest(options *o) {
  const catalogue *c = cli_load_catalogue(o->arena, &o->run);
  if (!c)
    return STATUS_USAGE;
  score s = {0};
  selftest_options asked = {&o->run, o->operands, o->brief, print_proof, &s};
  bool finished = selftest_run(cli_new_loop(o->arena), &asked, c);
  if (finished && !s.passed && !s.failed)
    return cli_usage_error("no file of faults has that name; see \"mcpspar selftest --help\"");
  buf line = {0};
  if (o->run.sample && !s.failed) {
    double share = s.passed ? 100.0 * (s.caught + s.noticed) / s.passed : 0;
    buf_printf(&line,
               "%sof %d seeded faults, each confined to a circumstance, %d were caught and %d "
               "noticed under another ID: %.1f%%\n",
               finished ? "" : "interrupted: ", s.passed, s.caught, s.noticed, share);
    return cli_print(&line, finished ? STATUS_PASSED : STATUS_UNJUDGED);
  }
  buf_printf(&line, "%s%d passed, %d failed\n", finished ? "" : "interrupted: ", s.passed,
             s.failed);
  return cli_print(&line, !finished ? STATUS_UNJUDGED : s.failed ? STATUS_FAILED : STATUS_PASSED);
}
