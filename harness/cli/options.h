/* The options. Parsing, help, completion, the manual page, mcpspar.yml and rerun commands all
 * follow from the table in option_table.c. */
#ifndef MCPSPAR_OPTIONS_H
#define MCPSPAR_OPTIONS_H

#include "harness/json/json.h"
#include "harness/run/options.h"

typedef enum {
  COMMAND_SERVER = 1 << 0,
  COMMAND_CLIENT = 1 << 1,
  COMMAND_RUN = 1 << 2,
  COMMAND_GATE = 1 << 3,
  COMMAND_REPORT = 1 << 4,
  COMMAND_DIFF = 1 << 5,
  COMMAND_SERVE = 1 << 6,
  COMMAND_PROXY = 1 << 7,
  COMMAND_CHECK = 1 << 8,
  COMMAND_REPLAY = 1 << 9,
  COMMAND_LIST = 1 << 10,
  COMMAND_EXPLAIN = 1 << 11,
  COMMAND_SELFTEST = 1 << 12,
  COMMAND_GATEWAY = 1 << 13,
  COMMAND_MATRIX = 1 << 14,
  COMMAND_DRIVER = 1 << 15,
  COMMAND_INIT = 1 << 16,
  COMMAND_ANY = (1 << 17) - 1,
} command_set;

typedef struct options options;
typedef struct command command;

/* The words that an option's value or a command's operand may be. */
typedef enum {
  CHOOSE_FREELY,
  CHOOSE_FORMAT,
  CHOOSE_TRANSPORT,
  CHOOSE_ROLE,
  CHOOSE_LIST,
  CHOOSE_REVISION,
  CHOOSE_SCENARIO,
  CHOOSE_REQUIREMENT,
  CHOOSE_PROFILE,
  CHOOSE_SETTING,
} choice_kind;

struct command {
  const char *name;
  command_set id;
  exit_status (*run)(options *o);
  const char *role;      /* that of the scenarios which it takes */
  bool has_subject;      /* whose command follows "--" */
  bool passes_on;        /* all that follows its first operand, options too */
  bool writes_no_report; /* so its formats are text and json */
  choice_kind operands;
  const char *summary, *usage, *description,
      *examples; /* of the last three, each line ends in \n */
};

/* Ended by a NULL name. */
extern const command commands[];

typedef enum {
  OPTION_MANY = 1 << 0,    /* it may be repeated, and in the file takes a list */
  OPTION_PATH = 1 << 1,    /* in the file, it is relative to that */
  OPTION_GLOB = 1 << 2,    /* and may be a glob */
  OPTION_PAIRS = 1 << 3,   /* in the file, it may be a mapping, which stands for NAME=VALUE */
  OPTION_HEADER = 1 << 4,  /* "Name: value", whose value is a secret; a mapping in the file */
  OPTION_SUBJECT = 1 << 5, /* in the file, it belongs to a subject */
  OPTION_RERUN = 1 << 6,   /* a rerun command repeats it */
} option_form;

typedef struct {
  const char *name;
  const char *value; /* what help calls it; NULL for a flag */
  const char *help;
  unsigned commands;                                      /* a command_set */
  unsigned form;                                          /* of option_form */
  size_t offset;                                          /* of its member of `options` */
  bool (*read)(arena *a, void *member, const char *text); /* NULL for a flag */
  const char *takes;   /* for the message, if `read` refuses the text */
  const char *key;     /* in mcpspar.yml, if it can be set there */
  const char *heading; /* in help, of the options from this one on */
  choice_kind choices;
  char letter;
} cli_option;

/* Ended by a NULL name. */
extern const cli_option option_table[];

typedef struct {
  const cli_option *option;
  const char *value;
} given_option;

typedef LIST(given_option) given_options;

/* An entry under "subjects" in mcpspar.yml. */
typedef struct {
  const char *name, *role;
  const char *transport; /* of a server */
  const cJSON *node;
} project_subject;

/* The parsed command line. It borrows argv, and lives in the arena. */
struct options {
  arena *arena;
  const command *command;
  run_options run;
  texts operands;
  given_options given; /* on the command line, and then in the project's file */
  size_t typed;        /* how many of those are from the command line */
  texts against, tests;
  const char *config, *emit;
  LIST(project_subject) subjects; /* of `config`, once that is read */
  bool brief, help;
};

/* NULL if there is none. */
const cli_option *option_find(const char *name);

/* Sets the option, borrowing `value`. False if that is not what it takes. */
bool option_store(options *o, const cli_option *opt, const char *value);

bool option_was_typed(const options *o, const char *name);

/* Returns false after printing what is wrong. */
bool options_parse(options *o, int argc, char **argv);

/* For a shell: the options that a rerun by one of these commands repeats, and the subject's
 * command. */
const char *options_repeat(const options *o, command_set by);

#endif
