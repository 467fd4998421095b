/* The "server" and "client" commands. */
#include <stdio.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "harness/cli/config.h"
#include "harness/cli/inputs.h"
#include "harness/cli/publish.h"
#include "harness/judge/results.h"
#include "reports/report.h"

typedef struct {
  const options *options;
  const char *folder;
  size_t failed;
} watch;

static void publish_unfinished(void *context) {
  const watch *w = context;
  cli_publish_unfinished(w->options, w->folder);
}

static void show_progress(void *context, const cJSON *row, size_t done, size_t total) {
  size_t *failed = &((watch *)context)->failed;
  *failed += verdict_of(row) > VERDICT_PASS;
  struct winsize size = {0};
  ioctl(STDERR_FILENO, TIOCGWINSZ, &size);
  buf line = {0};
  report_progress(&line, row, done, total, *failed, size.ws_col ? size.ws_col : 80);
  fputs(buf_text(&line), stderr);
  buf_free(&line);
}

cJSON *cli_execute(hub *h, const options *o, const char *folder) {
  watch w = {.options = o, .folder = folder};
  run_options run = o->run;
  run.begun = folder ? publish_unfinished : NULL;
  run.progress = cli_is_terminal(STDERR_FILENO) ? show_progress : NULL;
  run.progress_context = &w;
  if (run.progress)
    fputs("starting the subject", stderr);
  buf error = {0};
  cJSON *results = run_execute(h, &run, &error);
  if (run.progress)
    fputs("\r\033[K", stderr);
  if (!results)
    cli_usage_error("%s", buf_text(&error));
  buf_free(&error);
  return results;
}

/* Put after "--", these would be lost without a sign, and a gate with them. */
static void warn_of_misplaced(const cJSON *command) {
  static const char *const ours[] = {"--baseline", "--min-coverage", "--out", "--requirement",
                                     "--scenario"};
  for (size_t i = 0; i < sizeof ours / sizeof *ours; i++) {
    if (json_has_text(command, ours[i]))
      fprintf(stderr, "mcpspar: %s follows \"--\", so it goes to the subject\n", ours[i]);
  }
}

exit_status cli_judge(options *o) {
  o->run.scope.role = o->command;
  bool is_named = o->run.url || json_first(o->run.command) || json_first(o->operands);
  if (!is_named && config_exists(o))
    return cli_run(o);
  if (!cli_check_format(o))
    return STATUS_USAGE;
  if (cli_subject_mistake(o, o->command))
    return cli_usage_error("%s", cli_subject_mistake(o, o->command));
  if ((o->config && !config_read(o, true)) || !inputs_prepare_gate(o))
    return STATUS_USAGE;
  warn_of_misplaced(o->run.command);

  hub *h = hub_new();
  hub_catch_signals(h);
  cJSON *results = cli_execute(h, o, o->run.out);
  exit_status status = results ? cli_publish(o, results, STDOUT_FILENO) : STATUS_USAGE;
  hub_free(h);
  cJSON_Delete(results);
  return status;
}
