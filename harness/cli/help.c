/* --help, from the tables of commands and options. The manual page is made from it. */
#include <string.h>

#include "harness/base/text.h"
#include "harness/cli/cli.h"

enum { COLUMN = 26, WIDTH = 96 };

static const char exit_statuses[] =
    "\nExit status: 0 passed, 1 a failure or an unmet gate, 2 wrong usage or configuration,\n"
    "3 could not judge.\n";

/* The term, and beside it the words, wrapped. */
static void add_entry(arena *a, buf *out, const char *term, const char *meaning) {
  buf_printf(out, "  %-*s ", COLUMN - 4, term);
  size_t column = COLUMN;
  texts words = {0};
  texts_split(a, &words, meaning, ' ');
  list_each (word, words) {
    if (column + strlen(word) > WIDTH) {
      buf_printf(out, "\n%*s", COLUMN - 1, "");
      column = COLUMN;
    }
    buf_printf(out, " %s", word);
    column += strlen(word) + 1;
  }
  buf_putc(out, '\n');
}

static void add_forms(buf *out, const char *first, const char *indent, const command *cmd,
                      const char *lines) {
  for (const char *line = lines; *line; line = strchr(line, '\n') + 1)
    buf_printf(out, "%smcpspar %s %.*s\n", line == lines ? first : indent, cmd->name,
               (int)strcspn(line, "\n"), line);
}

static const char *term_of(arena *a, const cli_option *opt) {
  const char *letter = opt->letter ? arena_format(a, "-%c, ", opt->letter) : "";
  return arena_format(a, "%s--%s%s%s", letter, opt->name, opt->value ? " " : "",
                      text_or_empty(opt->value));
}

static void add_options(arena *a, buf *out, const command *cmd) {
  const char *heading = NULL;
  for (const cli_option *opt = option_table; opt->name; opt++) {
    heading = opt->heading ? opt->heading : heading;
    if (!(opt->commands & cmd->id))
      continue;
    if (heading)
      buf_printf(out, "\n%s:\n", heading);
    heading = NULL;
    add_entry(a, out, term_of(a, opt),
              arena_format(a, "%s%s", opt->help, opt->form & OPTION_MANY ? " (repeatable)" : ""));
  }
}

static void add_overview(arena *a, buf *out) {
  buf_puts(out, "mcpspar judges Model Context Protocol clients and servers.\n\nUsage:\n");
  for (const command *cmd = commands; cmd->name; cmd++)
    add_entry(a, out, arena_format(a, "mcpspar %s", cmd->name), cmd->summary);
  add_entry(a, out, "mcpspar COMMAND --help", "a command's options");
  add_entry(a, out, "mcpspar --version", "the version");
  buf_puts(out, "\nExamples:\n"
                "  mcpspar server --out reports -- node server.js\n"
                "  mcpspar server --url http://127.0.0.1:3000/mcp --format junit > junit.xml\n"
                "  mcpspar client --profile all -- mcpspar driver typescript-v2/client\n"
                "  mcpspar explain mrtr:retry:echoes-state\n\n"
                "Once installed, docs/ is in share/doc/mcpspar/, and peers/drivers/ is "
                "share/mcpspar/drivers/.\n");
}

void cli_add_help(arena *a, buf *out, const command *cmd) {
  if (cmd) {
    add_forms(out, "Usage: ", "       ", cmd, cmd->usage);
    buf_printf(out, "\n%s", cmd->description);
    add_options(a, out, cmd);
    buf_puts(out, "\nExamples:\n");
    add_forms(out, "  ", "  ", cmd, cmd->examples);
  } else {
    add_overview(a, out);
  }
  buf_puts(out, cmd && cmd->writes_no_report ? "" : exit_statuses);
}

void cli_describe_options(arena *a, buf *out) {
  cJSON *rows = json_adopt(a, cJSON_CreateArray());
  for (const cli_option *opt = option_table; opt->name; opt++) {
    cJSON *row = json_push(rows, cJSON_CreateObject());
    json_set_text(row, "term", term_of(a, opt));
    json_set_text(row, "help", opt->help);
    json_set_text(row, "key", text_or_empty(opt->key));
    json_set_flag(row, "repeatable", opt->form & OPTION_MANY);
    json_set_flag(row, "of_subject", opt->form & OPTION_SUBJECT);
    cJSON *names = json_set(row, "commands", cJSON_CreateArray());
    for (const command *cmd = commands; cmd->name; cmd++) {
      if (opt->commands & cmd->id)
        json_push(names, cJSON_CreateString(cmd->name));
    }
  }
  json_print_pretty(out, rows);
}
