/* The subcommands. Each returns the exit status. */
#ifndef MCPSPAR_CLI_H
#define MCPSPAR_CLI_H

#include "harness/judge/catalogue.h"
#include "harness/judge/verdict.h"
#include "harness/run/run.h"
#include "harness/script/bindings.h"

/* What run_describe gave for the built-in catalogue when the program was built, as JSON. */
extern const embedded_file description_file[];

/* The parsed command line. It borrows argv and owns its lists, until options_free. */
typedef struct {
  const char *command;
  run_options run;
  const char *format;
  cJSON *operands;
  cJSON *against;     /* paths of earlier results */
  cJSON *given;       /* the names of the options on the command line */
  const char *config; /* the project's file */
  cJSON *project;     /* and its content, once that is read */
  int port;
  bool stdio;
  const char *inject;
  const char *emit;
  bool help;
} options;

/* `accepted` names the long options that the command takes, each followed by a space. Returns false
 * after printing what is wrong. */
bool options_parse(options *o, int argc, char **argv, const char *accepted);
void options_free(options *o);

/* Prints the message, made printable, and returns STATUS_USAGE. */
PRINTF_LIKE(1) exit_status cli_usage_error(const char *format, ...);

/* Writes and frees `text`. Returns `status`, or STATUS_UNJUDGED if it could not be written. */
exit_status cli_print(buf *text, exit_status status);

bool cli_is_terminal(int fd);

/* Whether the text begins with http:// or https://. */
bool cli_is_url(const char *text);

/* Whether any of the options for a protected server is given. */
bool cli_has_authorizing(const run_options *run);

/* What is wrong with the way that the options name a subject of the role, or NULL. */
const char *cli_subject_mistake(const options *o, const char *role);

/* Returns false after printing what is wrong with --format. */
bool cli_check_format(const options *o);

/* Writes the reports under --out, the chosen format to `fd`, which is standard output or standard
 * error, and the run's problems to standard error. */
exit_status cli_publish(const options *o, const cJSON *results, int fd);

/* Loads the catalogue in this process and checks the filters against it. The caller owns it. NULL
 * after printing what is wrong. */
catalogue *cli_load_catalogue(const run_options *run);

/* Runs one subject, with a progress line on a terminal. The caller owns the results. NULL after
 * printing what is wrong. `folder`, if not NULL, gets reports that say that the run has not ended.
 */
cJSON *cli_execute(hub *h, const options *o, const char *folder);

/* Serves the scenario that the pattern names, or given NULL a well-behaved server. */
exit_status cli_serve_scenario(options *o, const char *pattern);

/* The words that begin with `typed` and may follow `previous`. The caller owns the list. */
cJSON *cli_complete(const char *command, const char *accepted, const char *previous,
                    const char *typed);

/* The text for --help, for a command or, given NULL, for the program. */
const char *help_text(const char *command);

exit_status cli_judge(options *o);
exit_status cli_run(options *o);
exit_status cli_gate(options *o);
exit_status cli_report(options *o);
exit_status cli_diff(options *o);
exit_status cli_serve(options *o);
exit_status cli_proxy(options *o);
exit_status cli_check(options *o);
exit_status cli_replay(options *o);
exit_status cli_list(options *o);
exit_status cli_explain(options *o);
exit_status cli_selftest(options *o);

#endif
