/* Finds the command. */
#include <limits.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <uv.h>

#include "harness/base/nearest.h"
#include "harness/base/text.h"
#include "harness/cli/config.h"
#include "harness/io/relay.h"
#include "harness/run/worker.h"
#include "harness/script/script.h"

static int run_peer(arena *a, const char *module, int argc, char **argv) {
  cJSON *arguments = json_adopt(a, cJSON_CreateStringArray((const char *const *)argv, argc));
  event_loop *loop = loop_new();
  const char *error = job_read_answer(a, script_call(loop, module, arguments))->report.error;
  if (error)
    fprintf(stderr, "%s\n", error);
  loop_free(loop);
  return error ? EXIT_FAILURE : EXIT_SUCCESS;
}

/* What mcpspar and its scripts start. These command lines are not an interface. */
static int run_internal(arena *a, int argc, char **argv) {
  if (argc == 1 && text_is(argv[0], "worker"))
    return worker_main();
  if (argc == 2 && text_is(argv[0], "relay"))
    return relay_main((int)strtol(argv[1], NULL, 10));
  if (argc >= 2 && text_is(argv[0], "reference"))
    return run_peer(a, "peers.reference.main", argc - 1, argv + 1);
  if (argc >= 2 && text_is(argv[0], "issuer"))
    return run_peer(a, "peers.oauth.main", argc - 1, argv + 1);
  if (argc >= 2 && text_is(argv[0], "browser"))
    return run_peer(a, "peers.oauth.browser", argc - 1, argv + 1);
  if (argc >= 2 && text_is(argv[0], "complete"))
    return cli_complete(a, argc - 1, argv + 1);
  if (argc != 1 || !text_is(argv[0], "options"))
    return cli_usage_error("unknown internal command");
  buf out = {0};
  cli_describe_options(a, &out);
  return cli_print(&out, STATUS_PASSED);
}

static exit_status print_help(arena *a, const command *cmd) {
  buf out = {0};
  cli_add_help(a, &out, cmd);
  return cli_print(&out, STATUS_PASSED);
}

static exit_status run_command(arena *a, const command *cmd, int argc, char **argv) {
  char program[PATH_MAX];
  size_t size = sizeof program;
  options o = {.arena = a, .command = cmd};
  o.run.program = uv_exepath(program, &size) == 0 ? program : argv[0];
  o.run.description = (const char *)description_file[0].source;
  o.run.invoked_as = argv[0];
  bool is_parsed = options_parse(&o, argc - 1, argv + 1) && (!o.run.tools || config_read_tools(&o));
  exit_status status = !is_parsed ? STATUS_USAGE : o.help ? print_help(a, cmd) : cmd->run(&o);
  if (status == STATUS_USAGE)
    cli_withdraw_out(&o);
  return status;
}

static int dispatch(arena *a, int argc, char **argv) {
  buf out = {0};
  if (argc < 2) {
    cli_add_help(a, &out, NULL);
    fputs(arena_take(a, &out), stderr);
    return STATUS_USAGE;
  }
  const char *first = argv[1];
  if (text_is(first, "--version") || text_is(first, "version")) {
    buf_puts(&out, "mcpspar " MCPSPAR_VERSION "\n");
    return cli_print(&out, STATUS_PASSED);
  }
  if (text_is(first, "--help") || text_is(first, "-h") || text_is(first, "help"))
    return print_help(a, cli_find_command(argv[2]));
  if (text_is(first, "internal"))
    return run_internal(a, argc - 2, argv + 2);
  const command *cmd = cli_find_command(first);
  if (!cmd)
    return cli_usage_error("unknown command \"%s\"; the nearest is %s; see \"mcpspar --help\"",
                           first, nearest_name(cli_command_names(a), first));
  return run_command(a, cmd, argc, argv);
}

int main(int argc, char **argv) {
  json_setup();
  signal(SIGPIPE, SIG_IGN);
  arena a = {0};
  int status = dispatch(&a, argc, argv);
  arena_free(&a);
  return status;
}
