/* "client --check-driver". */
#include <string.h>

#include "harness/base/text.h"
#include "harness/cli/cli.h"
#include "harness/run/job.h"

exit_status cli_check_driver(options *o) {
  job j = job_new(o->arena, &o->run, "client.driver_check");
  const answer *walked = job_read_answer(o->arena, job_call(cli_new_loop(o->arena), &j));
  buf out = {0};
  list_each (line, walked->texts)
    buf_printf(&out, "%s\n", line);
  texts logged = {0};
  if (text_has_any(walked->report.seen.output))
    texts_split(o->arena, &logged, walked->report.seen.output, '\n');
  list_each (line, logged) {
    buf_puts(&out, "      | ");
    text_add_printable(&out, line, strlen(line));
    buf_putc(&out, '\n');
  }
  size_t count = walked->problems.count;
  if (walked->report.error)
    buf_printf(&out, "The check broke off: %s\n", walked->report.error);
  else if (count)
    buf_printf(&out, "The driver has %zu mistake%s; see docs/drivers.md.\n", count,
               count == 1 ? "" : "s");
  else
    buf_puts(&out, "The driver keeps to its protocol.\n");
  return cli_print(&out, walked->report.error ? STATUS_UNJUDGED
                         : count              ? STATUS_FAILED
                                              : STATUS_PASSED);
}
