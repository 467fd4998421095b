/* The commands, and what they share. A function that fails has printed what is wrong, and what one
 * returns lives in the arena of the options. */
#ifndef MCPSPAR_CLI_H
#define MCPSPAR_CLI_H

#include "harness/base/embedded.h"
#include "harness/cli/options.h"
#include "harness/run/run.h"

/* What the job "describe" gave for the built-in catalogue when the program was built, as JSON. */
extern const embedded_file description_file[];

/* Prints the message, made printable, and returns STATUS_USAGE. */
PRINTF_LIKE(1) exit_status cli_usage_error(const char *format, ...);

/* Prints `error`, unless it is empty, and frees it. Returns whether it was empty. */
bool cli_no_error(buf *error);

/* Writes and frees `text`. Returns `status`, or STATUS_UNJUDGED if it could not be written. */
exit_status cli_print(buf *text, exit_status status);

bool cli_is_terminal(int fd);

typedef enum { URL_INVALID, URL_WITH_USER, URL_ORIGIN, URL_WITH_PATH } url_kind;

/* Only http and https are valid. */
url_kind cli_url_kind(const char *text);

/* What is wrong with the way that the options name a subject of the role, or NULL. */
const char *cli_subject_mistake(const options *o, const char *role);

/* Writes the reports under --out, the chosen format to `fd`, which is standard output or standard
 * error, and the run's problems to standard error. */
exit_status cli_publish(const options *o, const results *r, int fd);

/* Writes every format. Returns false after printing what went wrong. */
bool cli_write_reports(const results *r, const char *folder);

/* Writes reports that are marked incomplete. A run that is killed outright writes nothing more, and
 * must not leave an earlier run's pass in the folder. */
void cli_publish_unfinished(const options *o, const char *folder);

/* Refuses a folder of --out in which a report would overwrite another file. The second also takes
 * the transcripts of earlier runs out of it. */
bool cli_check_out(const options *o);
bool cli_claim_out(const options *o);

/* After wrong usage, leaves no earlier pass under --out, unless that was to be read. */
void cli_withdraw_out(const options *o);

/* Writes the comparison to standard output and under --out, and each subject's own reports to a
 * folder there. Returns the worst of their exit statuses; STATUS_UNJUDGED if something could not be
 * written; or STATUS_USAGE, with nothing written, if the format holds only one subject. */
exit_status cli_publish_comparison(const options *o, results_list subjects);

/* The folder under --out of the subject at `position`, from 1, of a comparison. */
const char *cli_subject_folder(const options *o, const results *r, int position);

/* Loads the catalogue in this process and checks the filters against it. */
catalogue *cli_load_catalogue(arena *a, const run_options *run);

/* A loop that catches signals, and lasts as long as the arena. */
event_loop *cli_new_loop(arena *a);

/* Runs one subject, with a progress line on a terminal. `folder`, if not NULL, gets reports that
 * say that the run has not ended. */
results *cli_execute(event_loop *loop, const options *o, const char *folder);

/* Serves the scenario that the pattern names, or given NULL a well-behaved server. */
exit_status cli_serve_scenario(options *o, const char *pattern);

/* Serves one scenario after another to a host that a person works. */
exit_status cli_serve_host(options *o);

exit_status cli_check_driver(options *o);

/* NULL if there is none. */
const command *cli_find_command(const char *name);
texts cli_command_names(arena *a);
texts cli_option_names(arena *a, const command *cmd);
texts cli_format_names(arena *a, const command *cmd);

/* Prints what the last of the words may become. */
exit_status cli_complete(arena *a, int count, char **words);

/* Appends the help of a command or, given NULL, of the program. */
void cli_add_help(arena *a, buf *out, const command *cmd);

/* The table of options as JSON, for the manual. */
void cli_describe_options(arena *a, buf *out);

typedef exit_status command_runner(options *o);
command_runner cli_matrix;
command_runner cli_play, cli_run, cli_gate, cli_report, cli_diff, cli_serve, cli_proxy, cli_check,
    cli_replay, cli_init, cli_list, cli_explain, cli_selftest, cli_driver;

#endif
