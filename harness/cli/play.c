/* The "server", "client" and "gateway" commands. */
#include <stdio.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "harness/cli/config.h"
#include "harness/cli/inputs.h"
#include "harness/results/report.h"

typedef struct {
  const options *options;
  const char *folder;
  size_t failed;
} progress;

static void publish_unfinished(void *context) {
  const progress *p = context;
  if (!p->options->run.is_part)
    cli_claim_out(p->options);
  cli_publish_unfinished(p->options, p->folder);
}

static void show_progress(void *context, const scenario_run *run, size_t done, size_t total) {
  size_t *failed = &((progress *)context)->failed;
  *failed += run->verdict > VERDICT_PASS;
  struct winsize size = {0};
  ioctl(STDERR_FILENO, TIOCGWINSZ, &size);
  buf line = {0};
  report_progress(&line, run, done, total, *failed, size.ws_col ? size.ws_col : 80);
  fputs(buf_text(&line), stderr);
  buf_free(&line);
}

static void free_loop(void *loop) {
  loop_free(loop);
}

event_loop *cli_new_loop(arena *a) {
  event_loop *loop = loop_new();
  loop_catch_signals(loop);
  arena_adopt(a, loop, free_loop);
  return loop;
}

static bool resolve_lacks(arena *a, run_options *run) {
  job j = job_new(a, run, "client.declared_lacks");
  j.texts = run->lacks;
  const answer *resolved = job_read_answer(a, job_call(NULL, &j));
  if (resolved->subject)
    run->scope.lacking = resolved->subject->lacking;
  else
    cli_usage_error("%s", resolved->report.error);
  return resolved->subject != NULL;
}

results *cli_execute(event_loop *loop, const options *o, const char *folder) {
  run_hooks hooks = {.begun = folder ? publish_unfinished : NULL,
                     .progress = cli_is_terminal(STDERR_FILENO) ? show_progress : NULL,
                     .context = &(progress){.options = o, .folder = folder}};
  run_options run = o->run;
  if (run.lacks.count && !resolve_lacks(o->arena, &run))
    return NULL;
  run.repeated = options_repeat(o, COMMAND_ANY);
  if (hooks.progress)
    fputs("starting the subject", stderr);
  buf error = {0};
  results *r = run_execute(loop, o->arena, &run, &hooks, &error);
  if (hooks.progress)
    fputs("\r\033[K", stderr);
  cli_no_error(&error);
  return r;
}

/* Put after "--", these would be lost without a sign, and a gate with them. */
static void warn_of_misplaced(texts words) {
  texts ours = TEXTS("--baseline", "--min-coverage", "--out", "--requirement", "--scenario");
  list_each (name, ours) {
    if (texts_has(words, name))
      fprintf(stderr, "mcpspar: %s follows \"--\", so it goes to the subject\n", name);
  }
}

exit_status cli_play(options *o) {
  const char *role = o->run.scope.role = o->command->role;
  if (!config_take_listed_server(o))
    return STATUS_USAGE;
  bool is_named =
      o->run.url || o->run.command.count || o->operands.count || o->run.host || o->run.check_driver;
  if (!is_named && config_exists(o))
    return cli_run(o);
  const char *mistake = cli_subject_mistake(o, role);
  if (mistake)
    return cli_usage_error("%s", mistake);
  if (o->run.check_driver)
    return cli_check_driver(o);
  if ((o->config && !config_read(o, true)) || !inputs_prepare_gate(o) || !cli_check_out(o))
    return STATUS_USAGE;
  if (o->run.host && !o->run.command.count)
    return cli_serve_host(o);
  warn_of_misplaced(o->run.command);
  const results *r = cli_execute(cli_new_loop(o->arena), o, o->run.out);
  return r ? cli_publish(o, r, STDOUT_FILENO) : STATUS_USAGE;
}
