/* Finds the subcommand. */
#include <limits.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <uv.h>

#include "harness/base/text.h"
#include "harness/cli/cli.h"
#include "harness/io/relay.h"
#include "harness/judge/nearest.h"
#include "harness/run/worker.h"
#include "harness/script/script.h"

#define GATE_OPTIONS                                                                               \
  "strict baseline update-baseline min-coverage require against include catalogue config format "  \
  "out verbose "

#define RUN_OPTIONS                                                                                \
  GATE_OPTIONS "revision transport scenario requirement profile jobs timeout repeat shard name "   \
               "keep-secrets set "

#define AUTHORIZING_OPTIONS "issuer issuer-key issuer-claims allow-origin "

#define HEARING_OPTIONS                                                                            \
  "requirement profile include strict baseline format out verbose keep-secrets set "

static const struct command {
  const char *name;
  exit_status (*run)(options *o);
  const char *accepted;
} commands[] = {
    {"server", cli_judge, RUN_OPTIONS AUTHORIZING_OPTIONS "url start header fixtures call -- "},
    {"client", cli_judge, RUN_OPTIONS "official-driver -- "},
    {"run", cli_run, RUN_OPTIONS},
    {"gate", cli_gate, GATE_OPTIONS},
    {"report", cli_report, "format out verbose "},
    {"diff", cli_diff, "format "},
    {"serve", cli_serve, HEARING_OPTIONS "port stdio revision "},
    {"proxy", cli_proxy, HEARING_OPTIONS "url header port inject -- "},
    {"check", cli_check, HEARING_OPTIONS},
    {"replay", cli_replay,
     HEARING_OPTIONS "role emit url start header port stdio transport timeout repeat -- "},
    {"list", cli_list, "role revision transport scenario requirement include catalogue format "},
    {"explain", cli_explain, "scenario include "},
    {"selftest", cli_selftest, "role requirement jobs timeout brief "},
    {NULL, NULL, NULL},
};

static const struct command *find_command(const char *name) {
  const struct command *command = commands;
  while (command->name && !text_is(command->name, name))
    command++;
  return command->name ? command : NULL;
}

/* The caller owns the list. */
static cJSON *command_names(const char *start) {
  cJSON *names = cJSON_CreateArray();
  for (const struct command *command = commands; command->name; command++) {
    if (strncmp(command->name, start, strlen(start)) == 0)
      json_push_text(names, command->name);
  }
  return names;
}

/* Prints what the last of the words may become. What follows "--" is the subject's. */
static exit_status complete(int count, char **words) {
  const struct command *command = find_command(words[0]);
  for (int i = 1; i < count - 1; i++)
    command = text_is(words[i], "--") ? NULL : command;
  cJSON *choices = NULL;
  if (count == 1)
    choices = command_names(words[0]);
  else if (command)
    choices = cli_complete(command->name, command->accepted, words[count - 2], words[count - 1]);
  buf out = {0};
  json_each (choice, choices)
    buf_printf(&out, "%s\n", choice->valuestring);
  cJSON_Delete(choices);
  return cli_print(&out, STATUS_PASSED);
}

static int run_peer(const char *module, int argc, char **argv) {
  cJSON *arguments = cJSON_CreateStringArray((const char *const *)argv, argc);
  hub *h = hub_new();
  cJSON *answer = script_call(h, module, arguments);
  bool failed = json_get(answer, "error") != NULL;
  if (failed)
    fprintf(stderr, "%s\n", json_text(answer, "error"));
  hub_free(h);
  cJSON_Delete(answer);
  cJSON_Delete(arguments);
  return failed ? EXIT_FAILURE : EXIT_SUCCESS;
}

/* What mcpspar and its completion scripts start. These command lines are not an interface. */
static int run_internal(int argc, char **argv) {
  if (argc == 1 && text_is(argv[0], "worker"))
    return worker_main();
  if (argc == 2 && text_is(argv[0], "relay"))
    return relay_main((int)strtol(argv[1], NULL, 10));
  if (argc >= 2 && text_is(argv[0], "reference"))
    return run_peer("peers.reference.main", argc - 1, argv + 1);
  if (argc >= 2 && text_is(argv[0], "issuer"))
    return run_peer("peers.oauth.main", argc - 1, argv + 1);
  if (argc >= 2 && text_is(argv[0], "complete"))
    return complete(argc - 1, argv + 1);
  return cli_usage_error("unknown internal command");
}

static exit_status print_text(const char *text) {
  buf out = {0};
  buf_puts(&out, text);
  return cli_print(&out, STATUS_PASSED);
}

static exit_status run_command(const struct command *command, int argc, char **argv) {
  char program[PATH_MAX];
  size_t size = sizeof program;
  options o = {.command = command->name};
  o.run.program = uv_exepath(program, &size) == 0 ? program : argv[0];
  o.run.description = (const char *)description_file[0].source;
  o.run.invoked_as = argv[0];
  exit_status status = STATUS_USAGE;
  if (options_parse(&o, argc - 1, argv + 1, command->accepted))
    status = o.help ? print_text(help_text(command->name)) : command->run(&o);
  options_free(&o);
  return status;
}

static exit_status refuse_command(const char *word) {
  cJSON *names = command_names("");
  cli_usage_error("unknown command \"%s\"; the nearest is %s; see \"mcpspar --help\"", word,
                  nearest_name(names, NULL, word));
  cJSON_Delete(names);
  return STATUS_USAGE;
}

int main(int argc, char **argv) {
  json_setup();
  signal(SIGPIPE, SIG_IGN);
  if (argc < 2) {
    fputs(help_text(NULL), stderr);
    return STATUS_USAGE;
  }
  const char *first = argv[1];
  if (text_is(first, "--version") || text_is(first, "version"))
    return print_text("mcpspar " MCPSPAR_VERSION "\n");
  if (text_is(first, "--help") || text_is(first, "-h") || text_is(first, "help"))
    return print_text(help_text(argv[2]));
  if (text_is(first, "internal"))
    return run_internal(argc - 2, argv + 2);
  const struct command *command = find_command(first);
  if (!command)
    return refuse_command(first);
  return run_command(command, argc, argv);
}
