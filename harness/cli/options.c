/* Parsing the options. Which of them go together is each command's concern. */
#include <getopt.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "harness/base/mem.h"
#include "harness/base/text.h"
#include "harness/cli/option_table.h"
#include "harness/judge/nearest.h"

/* getopt_long tells a long option by its place in the table, counted from above every letter. */
enum { MOST_DEFAULT_JOBS = 8, FIRST_LONG = 256 };

/* The table in the form that getopt_long takes. The caller frees it. */
static struct option *long_options(void) {
  int count = 0;
  while (option_table[count].name)
    count++;
  struct option *list = mem_alloc((count + 1) * sizeof *list);
  for (int i = 0; i <= count; i++) {
    int argument = option_table[i].read ? required_argument : no_argument;
    list[i] = (struct option){option_table[i].name, argument, NULL, FIRST_LONG + i};
  }
  return list;
}

static const option_entry *entry_for(int option) {
  if (option >= FIRST_LONG)
    return &option_table[option - FIRST_LONG];
  return option_find(option == 'v'   ? "verbose"
                     : option == 'h' ? "help"
                     : option == 'j' ? "jobs"
                                     : "");
}

static bool is_accepted(const char *accepted, const char *name) {
  char *padded = text_format(" %s", accepted);
  char *word = text_format(" %s ", name);
  bool found = strstr(padded, word) != NULL;
  free(padded);
  free(word);
  return found;
}

/* Appends the accepted option that `word` may be a misspelling of. */
static void add_nearest_option(buf *out, const char *word, const char *accepted) {
  cJSON *names = cJSON_CreateArray();
  for (const option_entry *entry = option_table; entry->name; entry++) {
    if (is_accepted(accepted, entry->name))
      json_push_text(names, entry->name);
  }
  char *name = text_format("%.*s", (int)strcspn(word, "="), word);
  buf_printf(out, "; the nearest is --%s", nearest_name(names, NULL, name + strspn(name, "-")));
  free(name);
  cJSON_Delete(names);
}

/* What follows an "=" may be a secret, so it is not repeated. */
static void refuse_option(const options *o, const char *word, bool exists, const char *accepted) {
  buf advice = {0};
  if (!exists && strlen(word) > strlen("--xy"))
    add_nearest_option(&advice, word, accepted);
  cli_usage_error("%s has no option %.*s%s; see \"mcpspar %s --help\"", o->command,
                  (int)strcspn(word, "="), word, buf_text(&advice), o->command);
  buf_free(&advice);
}

static bool read_option(options *o, int option, const char *word, const char *accepted) {
  const option_entry *entry = entry_for(option);
  if (option == ':') {
    cli_usage_error("%s needs a value", word);
    return false;
  }
  if (!entry->name || (!text_is(entry->name, "help") && !is_accepted(accepted, entry->name))) {
    refuse_option(o, word, entry->name != NULL, accepted);
    return false;
  }
  json_push_text(o->given, entry->name);
  const char *wanted = option_store(o, entry, optarg);
  /* A header's value may be a secret, so it is not repeated. */
  if (wanted && text_is(entry->name, "header"))
    cli_usage_error("--header takes %s", wanted);
  else if (wanted)
    cli_usage_error("--%s takes %s, not \"%s\"", entry->name, wanted, optarg);
  return !wanted;
}

static void set_defaults(options *o) {
  run_options *run = &o->run;
  long processors = sysconf(_SC_NPROCESSORS_ONLN);
  run->jobs = processors > MOST_DEFAULT_JOBS ? MOST_DEFAULT_JOBS
              : processors > 1               ? (int)processors
                                             : 1;
  run->timeout_ms = RUN_DEFAULT_TIMEOUT_MS;
  run->command = cJSON_CreateArray();
  run->headers = cJSON_CreateArray();
  run->origins = cJSON_CreateArray();
  run->calls = cJSON_CreateArray();
  run->settings = cJSON_CreateObject();
  run->scope.revisions = cJSON_CreateArray();
  run->scope.transports = cJSON_CreateArray();
  run->scope.scenarios = cJSON_CreateArray();
  run->scope.requirements = cJSON_CreateArray();
  run->scope.profiles = cJSON_CreateArray();
  run->scope.included = cJSON_CreateArray();
  run->rules = cJSON_CreateObject();
  o->against = cJSON_CreateArray();
  o->given = cJSON_CreateArray();
  o->operands = cJSON_CreateArray();
  o->format = "text";
}

bool options_parse(options *o, int argc, char **argv, const char *accepted) {
  set_defaults(o);
  for (int i = 1; i < argc; i++) {
    if (!text_is_utf8(argv[i], strlen(argv[i]))) {
      cli_usage_error("an argument is not UTF-8: %s", argv[i]);
      return false;
    }
  }
  struct option *known = long_options();
  bool ok = true;
  /* The leading "-" returns operands in place, so that only what follows "--" is left over. */
  for (int at = 1, option; ok && (option = getopt_long(argc, argv, "-:vhj:", known, NULL)) != -1;
       at = optind) {
    if (option == 1)
      json_push_text(o->operands, optarg);
    else
      ok = read_option(o, option, argv[at], accepted);
  }
  free(known);
  for (int i = optind; i < argc; i++)
    json_push_text(is_accepted(accepted, "--") ? o->run.command : o->operands, argv[i]);
  return ok;
}

void options_free(options *o) {
  cJSON_Delete(o->run.command);
  cJSON_Delete(o->run.headers);
  cJSON_Delete(o->run.origins);
  cJSON_Delete(o->run.calls);
  cJSON_Delete(o->run.settings);
  cJSON_Delete(o->run.scope.revisions);
  cJSON_Delete(o->run.scope.transports);
  cJSON_Delete(o->run.scope.scenarios);
  cJSON_Delete(o->run.scope.requirements);
  cJSON_Delete(o->run.scope.profiles);
  cJSON_Delete(o->run.scope.included);
  cJSON_Delete(o->run.rules);
  cJSON_Delete(o->against);
  cJSON_Delete(o->given);
  cJSON_Delete(o->project);
  cJSON_Delete(o->operands);
}
